// Loads all the plugins that it is given at once, runs them and unloads them, three times over.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "%s\n", what ? what : "failed");
  exit(1);
}

int main(int argc, char **argv) {
  enum { MOST = 8 };
  require(argc > 1 && argc <= MOST, "usage: plugin_host PLUGIN...");
  for (int round = 0; round < 3; round++) {
    void *plugins[MOST];
    const void *previous = NULL;
    for (int i = 1; i < argc; i++) {
      plugins[i] = dlopen(argv[i], RTLD_NOW | RTLD_GLOBAL);
      require(plugins[i] != NULL, dlerror());
    }
    for (int i = 1; i < argc; i++) {
      require(((int (*)(void))dlsym(plugins[i], "plugin_run"))() == 0, "the plugin failed");
      const void *archive = ((const void *(*)(void))dlsym(plugins[i], "plugin_archive"))();
      require(archive != previous, "one plugin calls the other's copy of cudajit");
      previous = archive;
    }
    for (int i = 1; i < argc; i++) {
      dlclose(plugins[i]);
      require(!dlopen(argv[i], RTLD_NOW | RTLD_NOLOAD), "the plugin was not unloaded");
    }
  }
  return 0;
}
