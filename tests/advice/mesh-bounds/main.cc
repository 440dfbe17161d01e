// Culls meshes for each frame. A range-for copies each mesh with a hand-written constructor.
// Decoy: shade does honest work.
// Expect: count_visible allocation running
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

struct Mesh
{
  size_t size;
  float *points;
  explicit Mesh (size_t count) : size (count), points (new float[count])
  {
    for (size_t i = 0; i < size; i++)
      points[i] = float ((i + count) % 97);
  }
  Mesh (const Mesh &other) : size (other.size), points (new float[other.size])
  {
    for (size_t i = 0; i < size; i++)
      points[i] = other.points[i];
  }
  ~Mesh () { delete[] points; }
};

[[gnu::noipa]] bool
in_view (const Mesh &mesh, int frame)
{
  return mesh.points[frame % mesh.size] > 40;
}

[[gnu::noinline]] long
count_visible (const std::vector<Mesh> &scene, int frame)
{
  long visible = 0;
  for (auto mesh : scene) // FIX
    visible += in_view (mesh, frame);
  return visible;
}

long
count_in_place (const std::vector<Mesh> &scene, int frame)
{
  long visible = 0;
  for (const auto &mesh : scene)
    visible += in_view (mesh, frame);
  return visible;
}

[[gnu::noinline]] double
shade (int frame)
{
  double light = frame;
  for (int i = 0; i < 8000; i++)
    light = std::sqrt (light + i);
  return light;
}

int
main (int argc, char **argv)
{
  bool fixed = argc > 1 && !strcmp (argv[1], "fixed");
  std::vector<Mesh> scene;
  for (int i = 0; i < 300; i++)
    scene.emplace_back (900 + i);
  double total = 0;
  for (int frame = 0; frame < 3500; frame++)
    total += shade (frame) + (fixed ? count_in_place : count_visible) (scene, frame);
  printf ("%f\n", total);
}
