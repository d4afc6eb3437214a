//! What the environment does to the program's downloads. Every server and proxy is the test's own, on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use surefoot::internal::bake::source::checksum;

use crate::common::{Desk, Outcome};

/// A file is cached before it is read as a capture, so any text serves.
const FILE: &str = "a capture";

/// A port, and what each of its clients has asked for.
struct Service {
    port: u16,
    asked: Receiver<String>,
}

impl Service {
    fn start(serve: fn(&TcpStream, &dyn Fn(String)) -> io::Result<()>) -> Self {
        let (listener, (note, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
        let port = listener.local_addr().unwrap().port();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                serve(&client, &|request| note.send(request).unwrap()).unwrap();
            }
        });
        Self { port, asked }
    }

    /// Since this was last called.
    fn asked(&self) -> Vec<String> {
        self.asked.try_iter().collect()
    }
}

fn web(mut client: &TcpStream, note: &dyn Fn(String)) -> io::Result<()> {
    let lines = BufReader::new(client).lines().map_while(Result::ok);
    note(lines.take_while(|line| !line.is_empty()).collect());
    write!(client, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{FILE}", FILE.len())
}

/// SOCKS 5 with no password. It notes the host that is asked for, and connects to loopback whatever that is.
fn socks(mut client: &TcpStream, note: &dyn Fn(String)) -> io::Result<()> {
    let mut reader = client;
    let mut read = |count: u8| {
        let mut bytes = vec![0; count.into()];
        reader.read_exact(&mut bytes).map(|()| bytes)
    };
    let methods = read(2)?[1];
    read(methods)?;
    client.write_all(&[5, 0])?;
    note(if read(4)?[3] == 3 {
        let length = read(1)?[0];
        String::from_utf8(read(length)?).unwrap()
    } else {
        Ipv4Addr::from_octets(read(4)?.try_into().unwrap()).to_string()
    });
    let server = TcpStream::connect((Ipv4Addr::LOCALHOST, u16::from_be_bytes(read(2)?.try_into().unwrap())))?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    thread::scope(|scope| {
        scope.spawn(|| io::copy(&mut reader, &mut &server));
        io::copy(&mut &server, &mut client).map(drop)
    })
}

/// Whether a set's one file came from this `origin` into an empty cache, and what the program said.
fn fetch(origin: &str, settings: &[(&str, &str)]) -> (bool, String) {
    let desk = Desk::new();
    let manifest = format!(
        "[[file]]\nname = 'walk.bvh'\nsha256 = '{}'\naddresses = ['{origin}/walk.bvh']\n\
         actions = [{{ kind = 'walk', frames = [0, 1] }}]",
        checksum(FILE)
    );
    desk.write("set.toml", manifest);
    let mut command = desk.command("stats --clips set.toml");
    for name in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SUREFOOT_DATA"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command.env("SUREFOOT_CACHE", "cache").envs(settings.iter().copied());
    let said = Outcome::of(command).stderr;
    (std::fs::read_to_string(desk.path("cache/walk.bvh")).is_ok_and(|text| text == FILE), said)
}

const ONLINE: (&str, &str) = ("SUREFOOT_OFFLINE", "");

#[test]
fn offline_as_every_test_is_nothing_is_asked_for_and_the_error_says_what_to_fetch() {
    let server = Service::start(web);
    let origin = format!("http://127.0.0.1:{}", server.port);
    let (came, said) = fetch(&origin, &[]);
    assert!(!came && server.asked().is_empty() && !said.contains("downloading"), "{said}");
    assert!(said.contains("SUREFOOT_OFFLINE is set") && said.contains(&format!("from {origin}")), "{said}");
    for lifted in [ONLINE, ("SUREFOOT_OFFLINE", "0")] {
        let (came, said) = fetch(&origin, &[lifted]);
        assert!(came && server.asked().len() == 1, "{said}");
    }
}

#[test]
fn a_socks_proxy_carries_every_download_that_no_proxy_does_not_exempt() {
    let (server, proxy) = (Service::start(web), Service::start(socks));
    for (scheme, host, exempt, asked) in [
        ("socks5", "127.0.0.1", "", &["127.0.0.1"][..]),
        ("socks5h", "localhost", "127.0.0.1", &["localhost"]),
        ("socks5h", "127.0.0.1", "localhost,127.0.0.1", &[]),
    ] {
        let address = format!("{scheme}://127.0.0.1:{}", proxy.port);
        let settings = [ONLINE, ("ALL_PROXY", &address), ("NO_PROXY", exempt)];
        let (came, said) = fetch(&format!("http://{host}:{}", server.port), &settings);
        assert!(came && said.contains("through the proxy") != asked.is_empty(), "{said}");
        assert_eq!(proxy.asked(), asked);
    }
}

#[test]
fn a_proxy_that_fails_is_named_without_its_password_and_never_gone_round() {
    let (server, proxy) = (Service::start(web), Service::start(|_, _| Ok(())));
    let address = format!("socks5://me:secret@127.0.0.1:{}", proxy.port);
    let (came, said) =
        fetch(&format!("http://127.0.0.1:{}", server.port), &[ONLINE, ("ALL_PROXY", &address)]);
    assert!(!came && server.asked().is_empty() && said.contains("could not be downloaded"), "{said}");
    assert!(
        said.contains(&format!("the proxy 127.0.0.1:{}", proxy.port)) && !said.contains("secret"),
        "{said}"
    );
}

/// Only there can a variable stand in for the system's certificates.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs openssl"]
fn a_server_is_trusted_if_and_only_if_the_system_has_its_certificate() {
    let desk = Desk::new();
    let openssl = |args: &str| {
        let mut command = std::process::Command::new("openssl");
        command.current_dir(desk.path("")).args(args.split(' '));
        command
    };
    for name in ["own", "other"] {
        let made = Outcome::of(openssl(&format!(
            "req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name}.pem -subj /CN={name} \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        )));
        assert_eq!(made.code, Some(0), "{}", made.stderr);
    }
    let length = FILE.len();
    desk.write("walk.bvh", format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n{FILE}"));
    let mut server = openssl("s_server -accept 127.0.0.1:0 -cert own.pem -key own.key -HTTP");
    let mut server = crate::common::Running(server.stdout(std::process::Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
    let origin = lines.find_map(|line| Some(format!("https://{}", line.strip_prefix("ACCEPT ")?))).unwrap();
    for (trusted, comes) in [("own.pem", true), ("other.pem", false)] {
        let (came, said) = fetch(&origin, &[ONLINE, ("SSL_CERT_FILE", desk.path(trusted).to_str().unwrap())]);
        assert_eq!((came, said.contains("certificate")), (comes, !comes), "{said}");
    }
}
