//! Answers a run's look-ups of users and groups, in the protocol of the name service cache daemon.
//!
//! Landlock cannot put another file in place of `/etc/passwd`, and inspecting every `open` would
//! slow all programs. But glibc asks this daemon before it reads the file, so only a program that
//! looks up a user pays. The messages are defined in glibc's `nscd/nscd-client.h`.

use std::io::{self, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use rustix::net::Shutdown;

use super::account::{Account, NAME, SHELL};

/// The address to which glibc connects. The machine's own daemon is never reached.
pub const SOCKET_PATH: &str = "/var/run/nscd/socket";

const PROTOCOL_VERSION: u32 = 2;
const USER_BY_NAME: u32 = 0;
const USER_BY_ID: u32 = 1;
const GROUP_BY_NAME: u32 = 2;
const GROUP_BY_ID: u32 = 3;
const MAX_KEY_BYTES: usize = 1024;
/// How long a client may stay silent. It is as long as glibc waits for a reply.
const READ_TIMEOUT: Duration = Duration::from_secs(5);

/// A thread that serves one run, until this value is dropped.
pub struct NscdServer(Arc<UnixListener>);

impl NscdServer {
    pub fn start(listener: UnixListener, account: Account) -> io::Result<Self> {
        let listener = Arc::new(listener);
        let server = Self(Arc::clone(&listener));
        thread::Builder::new().spawn(move || {
            for client in listener.incoming().map_while(Result::ok) {
                // A bad request harms only its sender, who gets no reply.
                let _ = serve(client, &account);
            }
        })?;
        Ok(server)
    }
}

impl Drop for NscdServer {
    /// Makes `accept` fail, which ends the thread.
    fn drop(&mut self) {
        let _ = rustix::net::shutdown(&self.0, Shutdown::Both);
    }
}

/// Other kinds of request get no reply, and glibc then goes on as if there were no daemon.
fn serve(mut client: UnixStream, account: &Account) -> io::Result<()> {
    client.set_read_timeout(Some(READ_TIMEOUT))?;
    let mut header = [[0; 4]; 3];
    client.read_exact(header.as_flattened_mut())?;
    let [_version, request, key_length] = header.map(u32::from_ne_bytes);
    let mut key = vec![0; MAX_KEY_BYTES.min(key_length as usize)];
    client.read_exact(&mut key)?;
    let key_is = |text: &str| key.strip_suffix(&[0]) == Some(text.as_bytes());
    let reply = match request {
        USER_BY_NAME => user_reply(key_is(NAME), account),
        USER_BY_ID => user_reply(key_is(&account.user_id.to_string()), account),
        GROUP_BY_NAME => group_reply(key_is(NAME), account),
        GROUP_BY_ID => group_reply(key_is(&account.group_id.to_string()), account),
        _ => return Ok(()),
    };
    client.write_all(&reply)
}

fn user_reply(is_found: bool, account: &Account) -> Vec<u8> {
    let strings = [NAME.as_bytes(), b"x", b"", &account.home, SHELL.as_bytes()];
    let [name, password, full_name, home, shell] = strings.map(length_with_nul);
    let (user, group) = (account.user_id, account.group_id);
    let fields = [name, password, user, group, full_name, home, shell];
    encode_reply(is_found, &fields, &strings)
}

fn group_reply(is_found: bool, account: &Account) -> Vec<u8> {
    let strings = [NAME.as_bytes(), b"x"];
    let [name, password] = strings.map(length_with_nul);
    let member_count = 0;
    let fields = [name, password, account.group_id, member_count];
    encode_reply(is_found, &fields, &strings)
}

fn length_with_nul(string: &[u8]) -> u32 {
    string.len() as u32 + 1
}

/// glibc reads the whole header in either case, and the strings only if the entry was found.
fn encode_reply(is_found: bool, fields: &[u32], strings: &[&[u8]]) -> Vec<u8> {
    let header = [&[PROTOCOL_VERSION, is_found.into()], fields].concat();
    let mut reply: Vec<_> = header.into_iter().flat_map(u32::to_ne_bytes).collect();
    if is_found {
        for string in strings {
            reply.extend_from_slice(string);
            reply.push(0);
        }
    }
    reply
}
