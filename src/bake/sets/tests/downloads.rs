use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::Desk;
use crate::bake::source::{Store, checksum};
use crate::import::samples::{BVH, assert_fails};

/// A web server on loopback that behaves as the path asks.
struct Server {
    origin: String,
    requests: Arc<AtomicUsize>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&requests);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let path = request.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
                counter.fetch_add(1, Ordering::SeqCst);
                // Failures here only mean that the client has given up, as some tests intend.
                stream.write_all(answer(path).as_bytes()).ok();
                if path.starts_with("/stall") {
                    stream.read_to_end(&mut Vec::new()).ok();
                }
            }
        });
        Self { origin, requests }
    }

    fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }

    /// A set of one file, to be had at `paths`.
    fn manifest(&self, name: &str, paths: &[&str]) -> String {
        let addresses: Vec<_> = paths.iter().map(|path| format!("{}{path}", self.origin)).collect();
        format!(
            "metres_per_unit = 1\n[[file]]\nname = {name:?}\nsha256 = {:?}\naddresses = {addresses:?}\n\
             actions = [{{ kind = 'walk', frames = [0, 1] }}]\n",
            checksum(BVH)
        )
    }
}

fn answer(path: &str) -> String {
    let head = |status: &str, length: usize| {
        format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n")
    };
    let whole = |body: &str| head("200 OK", body.len()) + body;
    match path {
        "/good" => whole(BVH),
        "/crlf" => whole(&BVH.replace('\n', "\r\n")),
        "/edited" => whole(&BVH.replace("8.5", "8.6")),
        "/moved" => head("302 Found\r\nLocation: /good", 0),
        "/loop" => head("302 Found\r\nLocation: /loop", 0),
        "/cut" | "/stall-midway" => head("200 OK", BVH.len()) + &BVH[..100],
        "/stall" => String::new(),
        "/huge" => head("200 OK", 1 << 30),
        "/unmeasured" => format!("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{}", BVH.repeat(10)),
        _ => head("404 Not Found", 0),
    }
}

fn cached_files(desk: &Desk) -> Vec<std::ffi::OsString> {
    let entries = std::fs::read_dir(desk.store.cache.as_ref().unwrap()).unwrap();
    entries.map(|entry| entry.unwrap().file_name()).collect()
}

#[test]
fn the_checksum_is_sha_256() {
    assert_eq!(checksum("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

#[test]
fn a_file_is_downloaded_once_and_then_comes_from_the_cache() {
    let (desk, server) = (Desk::new(), Server::start());
    for _ in 0..2 {
        assert_eq!(desk.load(&server.manifest("walk.bvh", &["/good"])).unwrap().takes[0].capture.frames(), 2);
        assert_eq!(server.requests(), 1);
    }
    assert_eq!(cached_files(&desk), ["walk.bvh"]);
}

#[test]
fn redirects_other_line_ends_and_later_addresses_all_serve() {
    let server = Server::start();
    for paths in [&["/moved"][..], &["/crlf"], &["/gone", "/cut", "/edited", "/good"]] {
        assert_eq!(Desk::new().load(&server.manifest("walk.bvh", paths)).unwrap().takes.len(), 1);
    }
}

#[test]
fn a_failed_download_says_why_and_where_to_put_the_file_and_leaves_nothing() {
    let (mut desk, server) = (Desk::new(), Server::start());
    desk.downloader().max_bytes = 2048;
    let data = desk.store.data.as_ref().unwrap().display().to_string();
    for (path, cause) in [
        ("/gone", "status 404"),
        ("/cut", "cut off"),
        ("/edited", "its checksum is"),
        ("/loop", "redirects"),
        ("/huge", "limit of 2 KiB"),
        ("/unmeasured", "limit of 2 KiB"),
    ] {
        assert_fails(
            desk.load(&server.manifest("walk.bvh", &[path])),
            &[path, cause, "walk.bvh  from", &data],
        );
        assert!(cached_files(&desk).is_empty());
    }
}

#[test]
fn a_stalled_server_is_given_up_on() {
    let (mut desk, server) = (Desk::new(), Server::start());
    desk.downloader().transfer_time = Duration::from_millis(100);
    assert_fails(desk.load(&server.manifest("walk.bvh", &["/stall-midway"])), &["took too long"]);
    desk.downloader().patience = Duration::from_millis(100);
    assert_fails(desk.load(&server.manifest("walk.bvh", &["/stall"])), &["took too long"]);
}

#[test]
fn a_damaged_copy_in_the_cache_is_replaced_and_never_used() {
    let (desk, server) = (Desk::new(), Server::start());
    let cached = desk.put("cache/walk.bvh", &BVH.replace("8.5", "8.6"));
    assert_fails(desk.load(&server.manifest("walk.bvh", &["/gone"])), &["damaged in the cache"]);
    desk.load(&server.manifest("walk.bvh", &["/good"])).unwrap();
    assert_eq!(std::fs::read_to_string(cached).unwrap(), BVH);
}

#[test]
fn the_data_folder_comes_first_and_a_wrong_file_there_is_reported_not_replaced() {
    let (desk, server) = (Desk::new(), Server::start());
    let manifest = server.manifest("walk.bvh", &["/good"]);
    desk.put("data/walk.bvh", BVH);
    desk.load(&manifest).unwrap();
    desk.put("cache/walk.bvh", BVH);
    let own = desk.put("data/walk.bvh", "mine");
    assert_fails(desk.load(&manifest), &["walk.bvh: its checksum is"]);
    assert_eq!((server.requests(), std::fs::read_to_string(own).unwrap()), (0, "mine".into()));
}

#[test]
fn offline_the_cache_still_serves_and_no_server_is_asked() {
    let (mut desk, server) = (Desk::new(), Server::start());
    // As every other unit test has it.
    desk.store.downloader = Store::from_environment().downloader;
    let manifest = server.manifest("walk.bvh", &["/good"]);
    assert_fails(desk.load(&manifest), &["not on this computer", "SUREFOOT_OFFLINE", "walk.bvh  from"]);
    desk.put("cache/walk.bvh", "damaged");
    assert_fails(desk.load(&manifest), &["damaged in the cache", "SUREFOOT_OFFLINE"]);
    desk.put("cache/walk.bvh", BVH);
    assert_eq!((desk.load(&manifest).unwrap().takes.len(), server.requests()), (1, 0));
}

#[test]
fn a_download_stays_in_the_cache_whatever_its_name() {
    let (desk, server) = (Desk::new(), Server::start());
    desk.load(&server.manifest("takes/../walk.bvh", &["/good"])).unwrap();
    assert_eq!(cached_files(&desk), ["walk.bvh"]);
}

#[test]
fn two_downloads_cannot_take_one_place_in_the_cache() {
    let (desk, server) = (Desk::new(), Server::start());
    let second = server.manifest("b/Walk.bvh", &["/edited"]).replace(&checksum(BVH), &checksum("other"));
    let both = server.manifest("a/walk.bvh", &["/good"]) + second.split_once('\n').unwrap().1;
    assert_fails(desk.load(&both), &["mine.toml:8: ", "the same file name as `a/walk.bvh`"]);
}
