// Linked into the static program. To look up a name, glibc loads the modules that /etc/nsswitch.conf
// lists, and those of another version can crash it. These sources are built in, and load nothing.
#include <nss.h>

__attribute__((constructor)) static void use_built_in_lookups(void) {
    __nss_configure_lookup("hosts", "files dns");
    __nss_configure_lookup("passwd", "files");
    __nss_configure_lookup("group", "files");
}
