//! Fetching one address, within limits of time and size.

use std::io::Read;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use crate::error::{Error, Result};

pub struct Downloader {
    /// For each of finding the server, connecting to it and its first answer.
    pub patience: Duration,
    /// For the file itself.
    pub transfer_time: Duration,
    pub max_bytes: u64,
    pub proxy: Option<Proxy>,
}

impl Default for Downloader {
    fn default() -> Self {
        Self {
            patience: Duration::from_secs(15),
            transfer_time: Duration::from_secs(120),
            max_bytes: 64 << 20,
            proxy: Proxy::try_from_env(),
        }
    }
}

impl Downloader {
    pub fn get(&self, address: &str) -> Result<Vec<u8>> {
        eprintln!("downloading {address}{}", self.way_to(address));
        let response = self.agent().get(address).call().map_err(explain)?;
        let too_large =
            || Error::new(format!("it is larger than the limit of {} KiB", self.max_bytes / 1024));
        let length = response.body().content_length();
        if length.is_some_and(|length| length > self.max_bytes) {
            return Err(too_large());
        }
        // Counted after decompression, which the stated length says nothing about.
        let mut body =
            progress_bar(length).wrap_read(response.into_body().into_reader()).take(self.max_bytes + 1);
        let mut bytes = Vec::new();
        body.read_to_end(&mut bytes).map_err(|error| explain(error.into()))?;
        if bytes.len() as u64 > self.max_bytes { Err(too_large()) } else { Ok(bytes) }
    }

    /// A proxy that is down or refuses would otherwise pass for the server. Its password is left out.
    fn way_to(&self, address: &str) -> String {
        let is_used = |proxy: &&Proxy| address.parse().is_ok_and(|address| !proxy.is_no_proxy(&address));
        let words = |proxy: &Proxy| format!(" through the proxy {}:{}", proxy.host(), proxy.port());
        self.proxy.as_ref().filter(is_used).map(words).unwrap_or_default()
    }

    fn agent(&self) -> Agent {
        Agent::config_builder()
            .user_agent(concat!("surefoot/", env!("CARGO_PKG_VERSION")))
            .proxy(self.proxy.clone())
            // A proxy that inspects TLS signs with a certificate that only the system knows.
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_resolve(Some(self.patience))
            .timeout_connect(Some(self.patience))
            .timeout_recv_response(Some(self.patience))
            .timeout_recv_body(Some(self.transfer_time))
            .build()
            .into()
    }
}

/// On stderr, and only if that is a terminal.
fn progress_bar(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "  {bar:30} {bytes} of {total_bytes}"),
        None => (ProgressBar::no_length(), "  {spinner} {bytes}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

fn explain(error: ureq::Error) -> Error {
    Error::new(match error {
        ureq::Error::StatusCode(status) => format!("the server answered with status {status}"),
        ureq::Error::Timeout(_) => "the server took too long".to_owned(),
        ureq::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            "the connection was cut off".to_owned()
        }
        ureq::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    })
}
