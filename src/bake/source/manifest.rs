//! The TOML file that lists a set's captures and the actions in them.

use std::path::Path;

use toml::Spanned;

use super::actor::{Known, Up};
use super::store::{Source, Store};
use super::tables::{ActionTable, FileTable, Frame, SetTable};
use super::take::{ClipSet, MAX_FRAMES, Part, Take};
use crate::anim::ClipKind;
use crate::error::{Error, Result, closest};
use crate::files::{line_at, parse_toml};
use crate::import::{Recording, extension, read_asf, read_file};

const MAX_ACTIONS: usize = 256;

/// A manifest that is sound as far as can be told without its files.
pub struct Manifest<'a> {
    text: &'a str,
    set: SetTable,
}

impl<'a> Manifest<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let set = parse_toml(text).map_err(|error| match text.find('\u{a0}') {
            // It comes with text pasted from a web page, and cannot be seen.
            Some(at) => error.mend(format!("line {} has a no-break space; retype it", line_at(text, at))),
            None => error,
        })?;
        let manifest = Self { text, set };
        let SetTable { metres_per_unit, files, .. } = &manifest.set;
        manifest.up()?;
        if let Some(unit) = metres_per_unit.as_ref().filter(|unit| !(1e-4..=100.0).contains(unit.get_ref())) {
            let error = manifest.error(unit, "`metres_per_unit` is outside 0.0001 to 100");
            return Err(
                error.mend("it is 0.01 for centimetres, 0.0254 for inches and 0.056444 for CMU files")
            );
        }
        let actions: usize = files.get_ref().iter().map(|file| file.actions.len()).sum();
        if !(1..=MAX_ACTIONS).contains(&actions) {
            return Err(manifest.error(files, format!("a set has 1 to {MAX_ACTIONS} actions, not {actions}")));
        }
        files.get_ref().iter().try_for_each(|file| manifest.check_file(file))?;
        manifest.sources()?;
        Ok(manifest)
    }

    /// Reads the files, from `folder` if they are there and otherwise from `store`.
    pub fn load(&self, name: &str, folder: Option<&Path>, store: &Store) -> Result<ClipSet> {
        let mut paths = store.gather(&self.sources()?, folder)?;
        let asf = paths.pop_if(|_| self.set.skeleton.is_some()).map(|path| read_asf(&path)).transpose()?;
        let mut set = ClipSet {
            name: name.to_owned(),
            credit: self.set.credit.clone(),
            mirror: self.set.mirror,
            ..ClipSet::default()
        };
        let mut total = 0;
        for (file, path) in self.set.files.get_ref().iter().zip(&paths) {
            let mut recording = self.choose(file, read_file(path, asf.as_ref())?)?;
            let capture = &mut recording.capture;
            capture.frame_time = file.fps.as_ref().map_or(capture.frame_time, |fps| 1.0 / fps.get_ref());
            total += capture.frames();
            if total > MAX_FRAMES {
                return Err(
                    self.error(&file.name, format!("the set passes the limit of {MAX_FRAMES} frames"))
                );
            }
            let actions = self.actions(file, capture.frames() - 1)?;
            set.warnings.append(&mut recording.warnings);
            set.takes.push(Take {
                skip: file.skip.0,
                actions,
                ..Take::new(file.name.get_ref().clone(), recording)
            });
        }
        let skeleton = &set.takes[0].capture.skeleton;
        set.known = Known {
            // The named sets have no folder, and have always had just the standard joints.
            keeps_extras: folder.is_some(),
            joints: self.set.joints.as_ref().map(|joints| joints.resolve(skeleton, self.text)).transpose()?,
            up: self.up()?,
            metres_per_unit: self.set.metres_per_unit.as_ref().map(|unit| *unit.get_ref()),
        };
        Ok(set)
    }

    /// The animation that a `file` names, or its first.
    fn choose(&self, file: &FileTable, mut recordings: Vec<Recording>) -> Result<Recording> {
        let Some(name) = &file.animation else { return Ok(recordings.swap_remove(0)) };
        match recordings.iter().position(|recording| recording.animation.as_ref() == Some(name.get_ref())) {
            Some(index) => Ok(recordings.swap_remove(index)),
            None => {
                let known = recordings.iter().filter_map(|recording| recording.animation.as_deref());
                Err(Error::unknown("animation", name.get_ref(), known)
                    .at_line(line_at(self.text, name.span().start)))
            }
        }
    }

    fn up(&self) -> Result<Option<Up>> {
        let axis = |name: &Spanned<String>| {
            let axis = Up::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(name.get_ref()));
            axis.ok_or_else(|| self.error(name, "`up` is X, Y or Z, with or without a minus sign"))
        };
        self.set.up.as_ref().map(axis).transpose()
    }

    /// The captures in order, then the skeleton.
    pub fn sources(&self) -> Result<Vec<Source<'_>>> {
        let files = self.set.files.get_ref().iter().map(|file| (&file.name, &file.sha256, &file.addresses));
        let skeleton = self.set.skeleton.iter().map(|file| (&file.name, &file.sha256, &file.addresses));
        let mut sources = Vec::<Source>::new();
        for (name, sha256, addresses) in files.chain(skeleton) {
            let source = self.source(name, sha256.as_ref(), addresses)?;
            if let Some(other) = sources.iter().find(|other| other.clashes_with(&source)) {
                let cause =
                    format!("this download has the same file name as `{}`, but other content", other.name);
                return Err(self.error(name, cause).mend("rename one of them"));
            }
            sources.push(source);
        }
        Ok(sources)
    }

    fn source<'s>(
        &self,
        name: &'s Spanned<String>,
        sha256: Option<&'s Spanned<String>>,
        addresses: &'s [Spanned<String>],
    ) -> Result<Source<'s>> {
        let is_checksum = |text: &str| text.len() == 64 && text.chars().all(|c| c.is_ascii_hexdigit());
        let is_web = |text: &str| text.starts_with("https://") || text.starts_with("http://");
        if let Some(bad) = sha256.filter(|sha256| !is_checksum(sha256.get_ref())) {
            return Err(self.error(bad, "`sha256` is not 64 hexadecimal digits"));
        }
        if let Some(bad) = addresses.iter().find(|address| !is_web(address.get_ref())) {
            return Err(self.error(bad, "an address begins with https:// or http://"));
        }
        if let (None, Some(address)) = (sha256, addresses.first()) {
            return Err(self.error(address, "a file with `addresses` needs a `sha256` to check downloads by"));
        }
        if Path::new(name.get_ref()).file_name().is_none() {
            return Err(self.error(name, "`name` names no file"));
        }
        Ok(Source {
            name: name.get_ref(),
            sha256: sha256.map(|sha256| sha256.get_ref().as_str()),
            addresses: addresses.iter().map(|address| address.get_ref().as_str()).collect(),
        })
    }

    fn check_file(&self, file: &FileTable) -> Result<()> {
        if file.is_amc() && self.set.skeleton.is_none() {
            let error = self.error(&file.name, "an AMC file needs its actor's skeleton");
            return Err(error.mend("add `skeleton = { name = \"actor.asf\" }` above the first [[file]]"));
        }
        if file.actions.is_empty() {
            return Err(self.error(&file.name, "this file has no actions").mend("give it one, or remove it"));
        }
        if let Some(fps) = file.fps.as_ref().filter(|fps| !(1.0..=10_000.0).contains(fps.get_ref())) {
            return Err(self.error(fps, "`fps` is outside 1 to 10000"));
        }
        self.actions(file, usize::MAX).map(drop)
    }

    fn actions(&self, file: &FileTable, last_frame: usize) -> Result<Vec<Part>> {
        let action = |ActionTable { kind, name, frames, cycle }: &ActionTable| {
            let cause = match frames.get_ref()[..] {
                [Frame(first), Frame(last)] if first >= last => {
                    format!("the range ends at {last}, which is not after {first}")
                }
                [Frame(first), _] if first < file.skip.0 => {
                    format!("frame {first} is among the first {}, which are skipped", file.skip.0)
                }
                [_, Frame(last)] if last > last_frame => {
                    format!("there is no frame {last}: {} has frames 0 to {last_frame}", file.name)
                }
                [_, _] if *cycle && !matches!(self.kind(kind)?, ClipKind::Walk | ClipKind::Run) => {
                    "only a walk or a run is a `cycle`".to_owned()
                }
                [Frame(first), Frame(last)] => {
                    let name = self.name(kind, name.as_ref())?;
                    return Ok(Part { kind: self.kind(kind)?, frames: first..=last, cycle: *cycle, name });
                }
                _ => "`frames` is two numbers: the first frame and the last".to_owned(),
            };
            Err(self.error(frames, cause))
        };
        file.actions.iter().map(action).collect()
    }

    /// What brains call an action. It has to serve as the name of a term.
    fn name(&self, kind: &Spanned<String>, name: Option<&Spanned<String>>) -> Result<Option<String>> {
        let name = match (self.kind(kind)?, name) {
            (ClipKind::Gesture | ClipKind::Idle, None) => {
                let error = self.error(kind, format!("this {kind} has no name for brains to ask for"));
                return Err(error.mend("add `name = \"bow\"`"));
            }
            (_, None) => return Ok(None),
            (ClipKind::Stand | ClipKind::Gesture | ClipKind::Idle, Some(name)) => name,
            (_, Some(name)) => return Err(self.error(name, "only a stand, a gesture or an idle has a name")),
        };
        let text = name.get_ref();
        if text.is_empty() || !text.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err(self.error(name, format!("a name is letters, digits and `_`, not `{text}`")));
        }
        let all =
            self.set.files.get_ref().iter().flat_map(|file| &file.actions).flat_map(|action| &action.name);
        if all
            .take_while(|other| other.span() != name.span())
            .any(|other| other.get_ref().eq_ignore_ascii_case(text))
        {
            return Err(self.error(name, format!("two actions are named `{text}`")));
        }
        Ok(Some(text.clone()))
    }

    fn kind(&self, name: &Spanned<String>) -> Result<ClipKind> {
        let derived = [ClipKind::Hold, ClipKind::SitDown, ClipKind::StandUp, ClipKind::Grip];
        let kinds = || ClipKind::ALL.into_iter().filter(|kind| !derived.contains(kind));
        kinds().find(|kind| kind.name() == name.get_ref()).ok_or_else(|| {
            let known: Vec<_> = kinds().map(ClipKind::name).collect();
            self.error(name, format!("`{name}` is not a kind of action")).mend(
                match closest(name.get_ref(), known.iter().copied()) {
                    Some(guess) => format!("did you mean `{guess}`?"),
                    None => format!("the kinds are {}", known.join(", ")),
                },
            )
        })
    }

    fn error<T>(&self, value: &Spanned<T>, cause: impl Into<String>) -> Error {
        Error::new(cause).at_line(line_at(self.text, value.span().start))
    }
}

impl FileTable {
    fn is_amc(&self) -> bool {
        extension(Path::new(self.name.get_ref())) == "amc"
    }
}
