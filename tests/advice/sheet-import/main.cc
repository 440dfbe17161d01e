// Imports a sheet and infers each cell's type. Text cells are recognised by catching an exception.
// Decoy: rowDigest fingerprints each row.
// Expect: parseNumber cpu running
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_set>
#include <vector>

static bool fixed;

static std::string makeRow(unsigned n)
{
    static const char* cities[] = {"Lisbon", "Oslo", "Quito", "Hanoi", "Accra"};
    return std::to_string(n) + ",user" + std::to_string(n % 5000) + "," + cities[n % 5] + ","
        + (n % 3 ? "unknown" : "42.5") + ",active,web," + (n % 2 ? "EUR" : "USD");
}

static std::vector<std::string> splitRow(const std::string& row)
{
    std::vector<std::string> cells;
    cells.reserve(8);
    for (size_t start = 0;;) {
        size_t comma = row.find(',', start);
        cells.push_back(row.substr(start, comma - start));
        if (comma == std::string::npos)
            return cells;
        start = comma + 1;
    }
}

static std::optional<double> parseNumber(const std::string& cell)
{
    if (fixed) {
        char* end;
        double value = std::strtod(cell.c_str(), &end);
        return end == cell.c_str() ? std::nullopt : std::optional(value);
    }
    try {
        return std::stod(cell); // FIX
    } catch (const std::invalid_argument&) { // FIX
        return std::nullopt;
    }
}

static unsigned long rowDigest(const std::string& row)
{
    unsigned long digest = 0;
    for (int round = 0; round < 16; round++)
        for (char c : row)
            digest = (digest ^ (digest >> 29) ^ c) * 0x100000001b3;
    return digest;
}

class Column {
public:
    void add(const std::string& cell)
    {
        if (auto number = parseNumber(cell))
            total_ += *number;
        else
            labels_.insert(cell);
    }
    double summary() const { return total_ + labels_.size(); }

private:
    double total_ = 0;
    std::unordered_set<std::string> labels_;
};

class Importer {
public:
    void addRow(const std::string& row)
    {
        digest_ ^= rowDigest(row);
        auto cells = splitRow(row);
        if (columns_.size() < cells.size())
            columns_.resize(cells.size());
        for (size_t i = 0; i < cells.size(); i++)
            columns_[i].add(cells[i]);
    }
    double summary() const
    {
        double sum = digest_ % 1000;
        for (const auto& column : columns_)
            sum += column.summary();
        return sum;
    }

private:
    std::vector<Column> columns_;
    unsigned long digest_ = 0;
};

int main(int argc, char** argv)
{
    fixed = argc > 1 && std::string(argv[1]) == "fixed";
    Importer importer;
    for (unsigned n = 0; n < 90000; n++)
        importer.addRow(makeRow(n));
    std::printf("%.1f\n", importer.summary());
}
