"""An imaginary Metal particle demo: its triple-buffered frames and its call stacks."""

import math
import random
from typing import NamedTuple

NAME = 'Particles'
N_DRAWABLES = 3

# The mean time of each GPU channel, as a share of the display's period.
GPU_LOADS = {
    'slow': {'Compute': 0.25, 'Vertex': 0.13, 'Fragment': 0.95},
    'fast': {'Compute': 0.19, 'Vertex': 0.10, 'Fragment': 0.32},
}
_CPU_LOADS = {'update': 0.11, 'simulate': 0.03, 'draw': 0.06}
_DRIVER_LOAD = 0.015
_BURST_NS = 1_300_000_000  # particles cover more of the screen after each burst

_EXECUTABLE = '/Applications/Particles.app/Contents/MacOS/Particles'
PLACES = {
    **{key: (_EXECUTABLE, f'/Users/Shared/Particles/Sources/{key}.swift')
       for key in ('App', 'Renderer', 'Emitter')},
    **{key: (f'/System/Library/Frameworks/{key}.framework/Versions/A/{key}', '')
       for key in ('AppKit', 'CoreFoundation', 'Metal', 'MetalKit')},
    'dyld': ('/usr/lib/dyld', ''),
    'math': ('/usr/lib/system/libsystem_m.dylib', ''),
    'platform': ('/usr/lib/system/libsystem_platform.dylib', ''),
}

CALL_TREE = '''
dyld start
 App main
  AppKit NSApplicationMain
   CoreFoundation CFRunLoopRunSpecific
    MetalKit -[MTKView draw]
     Renderer Renderer.draw(in:)
      Emitter Emitter.update(deltaTime:) 2
       = update
       Emitter Emitter.spawnParticles(count:) 4
        Emitter Emitter.randomDirection() 2
         math __sincosf_stret 3
       Emitter Emitter.sortByDepth() 7
        platform _platform_memmove 2
      Renderer Renderer.encodeSimulation(into:) 1
       = simulate
       Renderer Renderer.uploadUniforms() 1
        platform _platform_memmove 2
       Metal -[_MTLCommandBuffer computeCommandEncoder] 2
      Renderer Renderer.encodeParticles(into:) 2
       = draw
       Renderer Renderer.bindSprites(to:) 3
       Metal -[_MTLCommandBuffer renderCommandEncoderWithDescriptor:] 3
'''


class Span(NamedTuple):
    start: int
    end: int


class Frame(NamedTuple):
    number: int
    cpu: dict[str, Span]  # by activity in CALL_TREE
    wait: Span  # for a drawable; empty if one was free
    driver: Span  # begins with the commit
    gpu: dict[str, Span]  # by channel
    vsync: int  # the number of the one that shows it


def vsync_time(number: int, rate: int) -> int:
    return number * 10**9 // rate


def simulate(variant: str, seconds: float, rate: int, rng: random.Random) -> list[Frame]:
    """Each frame begins at a vsync, or as soon after it as the main thread is free."""
    period = 10**9 / rate

    def work(start: int, load: float) -> Span:
        return Span(start, start + int(load * period * rng.uniform(0.94, 1.06)))

    frames: list[Frame] = []
    tick, cpu_free, gpu_free, vsync = 1, 0, 0, 0
    while tick < seconds * rate:
        update = work(max(vsync_time(tick, rate) + int(period / 200), cpu_free),
                      _CPU_LOADS['update'])
        compute = work(update.end, _CPU_LOADS['simulate'])
        # A drawable is free again once the frame after its own is on screen.
        released = frames[1 - N_DRAWABLES].vsync if len(frames) >= N_DRAWABLES else 0
        wait = Span(compute.end, max(compute.end, vsync_time(released, rate)))
        draw = work(wait.end, _CPU_LOADS['draw'])
        driver = work(draw.end, _DRIVER_LOAD)
        cpu_free, gpu_free = draw.end, max(gpu_free, driver.end)

        gpu = {}
        coverage = 1 + 0.16 * math.sin(math.tau * update.start / _BURST_NS)
        for channel, load in GPU_LOADS[variant].items():
            gpu[channel] = work(gpu_free, load * (coverage if channel == 'Fragment' else 1))
            gpu_free = gpu[channel].end
        vsync = max(vsync, int(gpu_free / period)) + 1
        frames.append(Frame(len(frames) + 1, {'update': update, 'simulate': compute, 'draw': draw},
                            wait, driver, gpu, vsync))
        tick = int(update.start / period) + 1
    return frames
