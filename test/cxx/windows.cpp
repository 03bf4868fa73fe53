// A loop as ArrayFire's programs write it, with no display.
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "checks.hpp"

using namespace af;

static void a_loop_ends_and_leaves_its_frames() {
    char folder[] = "/tmp/libaf-test-XXXXXX";
    EXPECT(mkdtemp(folder));
    setenv("AF_WINDOW_OUTPUT", folder, true);
    setenv("AF_WINDOW_FRAMES", "2", true);
    Window window(64, 32, "title");
    window.grid(1, 2);
    window.setColorMap(AF_COLORMAP_HEAT);
    window(0, 0).setAxesLabelFormat();
    while (!window.close()) {
        window(0, 1).image(constant(1 / 3.0, 4, 4));
        window.show();
    }
    window.image(constant(0, 32, 64)); // show() has gone back to the whole window

    const std::vector<double> expected[] = {{255, 255, 255, 255, 0, 0}, {0, 0, 0, 0, 0, 0}};
    for (int frame = 1; frame <= 3; frame++) {
        const std::string file = folder + ("/window1-00000" + std::to_string(frame)) + ".png";
        const array pixels = loadImage(file.c_str(), true);
        EXPECT(holds(join(2, pixels(16, 16, span), pixels(16, 48, span)), expected[frame == 3]));
        EXPECT(unlink(file.c_str()) == 0);
    }
    EXPECT(rmdir(folder) == 0);
}

int main() { return run({a_loop_ends_and_leaves_its_frames}); }
