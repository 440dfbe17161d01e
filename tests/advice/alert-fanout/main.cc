// Sends each alert to all channels with std::async. The future is dropped, which waits for it.
// Decoy: Renderer::render takes the CPU. The heartbeat idles.
// Expect: broadcast lock|syscall waiting
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;
static bool fixed;
static std::atomic<size_t> delivered;

class Heartbeat {
public:
    Heartbeat() : thread_([this] { loop(); }) {}
    ~Heartbeat()
    {
        {
            std::lock_guard guard(mutex_);
            stop_ = true;
        }
        wake_.notify_one();
        thread_.join();
    }

private:
    void loop()
    {
        std::unique_lock lock(mutex_);
        while (!wake_.wait_for(lock, 250ms, [this] { return stop_; }))
            beats_++;
    }
    std::mutex mutex_;
    std::condition_variable wake_;
    bool stop_ = false;
    int beats_ = 0;
    std::thread thread_;
};

struct Renderer {
    std::string render(int alert) const
    {
        unsigned long chart = alert + 1;
        for (int point = 0; point < 1500000; point++)
            chart = (chart ^ (chart >> 29)) * 2654435761U + point;
        return "alert " + std::to_string(alert) + " chart " + std::to_string(chart);
    }
};

struct Channel {
    int id;
    void deliver(const std::string& message) const
    {
        std::this_thread::sleep_for(3ms + id % 3 * 1ms); // The gateway acknowledges.
        delivered += message.size();
    }
};

class Notifier {
public:
    void subscribe(Channel channel) { channels_.push_back(channel); }
    void raise(int alert) { broadcast(renderer_.render(alert)); }

private:
    void broadcast(const std::string& message)
    {
        std::vector<std::future<void>> pending;
        for (const Channel& channel : channels_) {
            auto send = [&channel, &message] { channel.deliver(message); };
            if (fixed)
                pending.push_back(std::async(std::launch::async, send));
            else
                (void)std::async(std::launch::async, send); // FIX
        }
        for (auto& future : pending)
            future.get();
    }
    Renderer renderer_;
    std::vector<Channel> channels_;
};

int main(int argc, char** argv)
{
    fixed = argc > 1 && std::string(argv[1]) == "fixed";
    Heartbeat heartbeat;
    Notifier notifier;
    for (int id = 0; id < 8; id++)
        notifier.subscribe({id});
    for (int alert = 0; alert < 38; alert++)
        notifier.raise(alert);
    std::printf("%zu\n", delivered.load());
}
