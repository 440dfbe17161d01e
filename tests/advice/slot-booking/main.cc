// Books the first free slot after a wish. std::lower_bound walks the std::set node by node.
// Decoy: Tariff::quote prices each booking.
// Expect: nextFree cpu|cache running
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

static bool fixed;

struct Request {
    int room;
    int earliest;
    int guests;
};

class Calendar {
public:
    explicit Calendar(int slots)
    {
        for (int i = 0; i < slots; i++)
            free_.insert(i * 15);
    }
    std::optional<int> nextFree(int earliest) const
    {
        auto found = fixed
            ? free_.lower_bound(earliest)
            : std::lower_bound(free_.begin(), free_.end(), earliest); // FIX
        if (found == free_.end())
            return std::nullopt;
        return *found;
    }
    void take(int slot) { free_.erase(slot); }

private:
    std::set<int> free_;
};

class Tariff {
public:
    double quote(int slot, int guests) const
    {
        double demand = 0;
        for (int day = 1; day <= 330; day++)
            demand += std::exp(-day / 90.0) * std::cos((slot + day) * 0.0172);
        return guests * (40 + std::abs(demand));
    }
};

class BookingService {
public:
    BookingService(int rooms, int slots) : calendars_(rooms, Calendar(slots)) {}
    void handle(const Request& request)
    {
        Calendar& calendar = calendars_[request.room];
        auto slot = calendar.nextFree(request.earliest);
        if (!slot) {
            refused_++;
            return;
        }
        calendar.take(*slot);
        revenue_ += tariff_.quote(*slot, request.guests);
    }
    void report() const { std::printf("%.0f %d\n", revenue_, refused_); }

private:
    std::vector<Calendar> calendars_;
    Tariff tariff_;
    double revenue_ = 0;
    int refused_ = 0;
};

int main(int argc, char** argv)
{
    fixed = argc > 1 && std::string(argv[1]) == "fixed";
    const int rooms = 10, slots = 5000;
    BookingService service(rooms, slots);
    std::mt19937 random(7);
    for (int i = 0; i < 22000; i++)
        service.handle({int(random() % rooms), int(random() % (slots * 15)), 1 + i % 6});
    service.report();
}
