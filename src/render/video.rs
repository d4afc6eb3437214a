//! Pictures into an MP4 file, by way of ffmpeg.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use image::RgbaImage;

use crate::camera::Size;
use crate::error::{Error, Result};
use crate::files::{Destination, temporary_beside, through_links};

/// H.264 as every player takes it, which needs even sides. The pictures are sRGB, whose primaries are BT.709's.
/// Old versions of ffmpeg take the tags from the options, and new ones from the filter.
const ENCODING: [&str; 18] = [
    "-vf",
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
     setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv",
    "-colorspace",
    "bt709",
    "-color_primaries",
    "bt709",
    "-color_trc",
    "iec61966-2-1",
    "-color_range",
    "tv",
    "-c:v",
    "libx264",
    "-crf",
    "18",
    "-movflags",
    "+faststart",
    "-f",
    "mp4",
];

/// Dropped unfinished, it leaves no file and harms no old one.
pub struct Video {
    ffmpeg: Encoder,
    /// A file, since a pipe that nobody reads would fill and stall ffmpeg.
    complaints: std::fs::File,
    temporary: tempfile::TempPath,
    destination: Destination,
}

struct Encoder(Child);

impl Video {
    pub fn create(destination: Destination, size: Size, fps: f64) -> Result<Self> {
        let path = destination.path();
        let unwritable = |error: io::Error| Error::io("write", path, &error);
        let temporary = temporary_beside(&through_links(path)).map_err(unwritable)?.into_temp_path();
        let complaints = tempfile::tempfile_in(temporary.with_file_name("")).map_err(unwritable)?;
        // The prefix keeps ffmpeg from reading a name as an option or a protocol.
        let mut output = OsString::from("file:");
        output.push(&temporary);
        let ffmpeg = Command::new("ffmpeg")
            .args(["-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgba"])
            .args(["-s", &format!("{}x{}", size.width, size.height), "-r", &fps.to_string(), "-i", "pipe:0"])
            .args(ENCODING)
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone().map_err(unwritable)?)
            .spawn()
            .map_err(|error| {
                Error::new(format!("an .mp4 needs ffmpeg, which could not be run: {error}"))
                    .in_file(path)
                    .mend("install ffmpeg and put it on the PATH, or give -o a folder to get a PNG for each frame")
            })?;
        Ok(Self { ffmpeg: Encoder(ffmpeg), complaints, temporary, destination })
    }

    pub fn push(&mut self, picture: &RgbaImage) -> Result<()> {
        match self.ffmpeg.0.stdin.as_mut().map(|input| input.write_all(picture)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.failure()),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.ffmpeg.0.wait().is_ok_and(|status| status.success()) {
            return Err(self.failure());
        }
        self.destination.settle(self.temporary)
    }

    fn failure(&mut self) -> Error {
        let mut said = String::new();
        // Whatever of this fails, the message is only the poorer for it.
        let _ =
            self.ffmpeg.0.wait().and(self.complaints.rewind()).and(self.complaints.read_to_string(&mut said));
        Error::new(format!("ffmpeg failed: {}", said.lines().next().unwrap_or("it gave no reason")))
            .in_file(self.destination.path())
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // It has ended already unless the video was abandoned.
        let _ = self.0.kill().and(self.0.wait());
    }
}
