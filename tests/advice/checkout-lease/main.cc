// Checkouts share two database connections. Each keeps its lease while the card is charged.
// Decoy: fraudScore takes the CPU. The pool's reaper idles.
// Expect: placeOrder lock waiting
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;
static bool fixed;

struct Connection {
    int queryTotal(int cart)
    {
        std::this_thread::sleep_for(400us); // The database answers.
        return 500 + cart * 37 % 9000;
    }
};

class ConnectionPool {
public:
    struct Return {
        ConnectionPool* pool;
        void operator()(Connection* connection) const { pool->release(connection); }
    };
    using Lease = std::unique_ptr<Connection, Return>;

    explicit ConnectionPool(int size) : all_(size)
    {
        for (auto& connection : all_)
            idle_.push_back(&connection);
    }
    Lease acquire()
    {
        std::unique_lock lock(mutex_);
        available_.wait(lock, [this] { return !idle_.empty(); });
        Connection* connection = idle_.back();
        idle_.pop_back();
        return Lease(connection, Return{this});
    }
    void reapUntilClosed()
    {
        std::unique_lock lock(mutex_);
        while (!closing_.wait_for(lock, 300ms, [this] { return closed_; }))
            idle_.shrink_to_fit();
    }
    void close()
    {
        std::lock_guard guard(mutex_);
        closed_ = true;
        closing_.notify_all();
    }

private:
    void release(Connection* connection)
    {
        std::lock_guard guard(mutex_);
        idle_.push_back(connection);
        available_.notify_one();
    }
    std::vector<Connection> all_;
    std::vector<Connection*> idle_;
    std::mutex mutex_;
    std::condition_variable available_, closing_;
    bool closed_ = false;
};

struct PaymentGateway {
    long charge(int cents)
    {
        std::this_thread::sleep_for(7ms); // The bank answers.
        return cents;
    }
};

static int fraudScore(int cart)
{
    unsigned long score = cart + 1;
    for (int rule = 0; rule < 200000; rule++)
        score = (score ^ (score >> 31)) * 2654435761U + rule;
    return score % 100;
}

class Shop {
public:
    explicit Shop(ConnectionPool& pool) : pool_(pool) {}
    void serve(int cart)
    {
        if (fraudScore(cart) < 98)
            placeOrder(cart);
    }
    long revenue() const { return revenue_; }

private:
    void placeOrder(int cart)
    {
        auto connection = pool_.acquire(); // FIX
        int total = connection->queryTotal(cart);
        if (fixed)
            connection.reset();
        revenue_ += gateway_.charge(total); // FIX
    }
    ConnectionPool& pool_;
    PaymentGateway gateway_;
    std::atomic<long> revenue_{0};
};

int main(int argc, char** argv)
{
    fixed = argc > 1 && std::string(argv[1]) == "fixed";
    ConnectionPool pool(2);
    std::thread reaper([&] { pool.reapUntilClosed(); });
    Shop shop(pool);
    std::atomic<int> next{0};
    std::vector<std::thread> workers;
    for (int i = 0; i < 12; i++)
        workers.emplace_back([&] {
            for (int cart; (cart = next++) < 380;)
                shop.serve(cart);
        });
    for (auto& worker : workers)
        worker.join();
    pool.close();
    reaper.join();
    std::printf("%ld\n", shop.revenue());
}
