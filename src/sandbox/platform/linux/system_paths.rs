//! The files of a Linux system that every program may use.

use std::fs;
use std::path::PathBuf;

use crate::sandbox::view::View;

/// The shell, libraries, headers and the settings of language runtimes. None of them holds secrets.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/etc/crypto-policies",
    "/etc/ssl/openssl.cnf",
    "/sys/devices/system/cpu",
    // Python's `mimetypes` fails if one of these exists and cannot be read.
    "/etc/mime.types",
    "/etc/apache/mime.types",
    "/etc/apache2/mime.types",
    "/etc/httpd/mime.types",
    "/etc/httpd/conf/mime.types",
    "/usr/local/etc/mime.types",
    "/usr/local/etc/httpd/conf/mime.types",
];

/// Prefixes of the folders in `/etc` to which distributions move a language runtime's own files.
const RUNTIME_PREFIXES: &[&str] = &["java", "mono", "python3", "pypy"];

/// Programs may write to these as well.
pub const DEVICES: &[&str] = &[
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

pub fn system_view(hidden: &[PathBuf]) -> View {
    let mut paths: Vec<_> = SYSTEM_PATHS.iter().map(PathBuf::from).collect();
    for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
        let name = entry.file_name();
        let has_prefix = |prefix: &&str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        if RUNTIME_PREFIXES.iter().any(has_prefix) {
            paths.push(entry.path());
        }
    }
    View::default().with(&paths, hidden)
}
