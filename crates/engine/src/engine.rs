//! A registration resolved to one build of an engine.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use espalier_sandbox::{Confinement, Sandbox};
use rustix::fs::{MemfdFlags, SealFlags};
use xxhash_rust::xxh3::Xxh3;

use crate::crash::Stacks;
use crate::native::{BLOCKS_VERSION, Code, loaded_libraries};
use crate::registration::open_stock;
use crate::reprl::{self, Streams};
use crate::{EngineError, Profile, Registration, Shell, SourceMap, StartFailure};

/// One build of one engine. Clones are cheap.
#[derive(Clone)]
pub struct Engine(Arc<Resolved>);

struct Resolved {
    registration: Registration,
    build_id: String,
    /// Of the files that the build id is of.
    stamps: Vec<Stamp>,
    profile: Profile,
    confinement: Confinement,
    program: Program,
    stacks: Stacks,
    /// Read when it is first needed.
    code: OnceLock<Arc<Code>>,
}

/// When a file was written, its size and its inode. Some build systems give every file the same time.
type Stamp = (SystemTime, u64, u64);

/// An executable and what goes with it.
struct Program {
    path: PathBuf,
    args: Vec<String>,
    /// The files on disk that make up the build.
    files: Vec<PathBuf>,
    /// What `path` names, for the built-in engine.
    image: Option<OwnedFd>,
}

impl Engine {
    /// Reads the shell and its profile, but does not start it: [`crate::Executor::new`] does.
    pub fn new(registration: &Registration, confinement: Confinement) -> Result<Self, EngineError> {
        let profile = registration.load_profile()?;
        let program = match &registration.shell {
            Shell::Builtin => Program::builtin()?,
            Shell::Reprl { path, args } => Program::on_disk(path, args, &profile)
                .map_err(|cause| EngineError::Shell { path: path.clone(), cause })?,
            Shell::Stock { path, args } => Program::stock(path, args, &profile)
                .map_err(|cause| EngineError::Stock { path: path.clone(), cause })?,
        };
        let stamps = program.stamps()?;
        let build_id = program.build_id(&profile)?;
        Ok(Self(Arc::new(Resolved {
            registration: registration.clone(),
            build_id,
            stamps,
            profile,
            confinement,
            stacks: Stacks::new(&program.path)?,
            program,
            code: OnceLock::new(),
        })))
    }

    pub fn name(&self) -> &str {
        &self.0.registration.name
    }

    pub fn registration(&self) -> &Registration {
        &self.0.registration
    }

    /// Whether this is still what the registration stands for: no file was written anew, and no link was moved.
    pub fn is_build_of(&self, registration: &Registration) -> bool {
        let leads_here = match &registration.shell {
            Shell::Builtin => true,
            Shell::Reprl { path, .. } | Shell::Stock { path, .. } => {
                path.canonicalize().is_ok_and(|it| it == self.path())
            }
        };
        *registration == self.0.registration && leads_here && self.check_unchanged().is_ok()
    }

    /// Sixteen hex digits that change with the binary, the files beside it that it loads, its arguments
    /// and its profile. Edge numbers and caches hold for one build id.
    pub fn build_id(&self) -> &str {
        &self.0.build_id
    }

    pub fn profile(&self) -> &Profile {
        &self.0.profile
    }

    /// Fails for a shell whose edges cannot be found in its code.
    pub fn source_map(&self) -> Result<SourceMap<'_>, EngineError> {
        SourceMap::new(self.code()?).map_err(|cause| EngineError::Code { path: self.path().into(), cause })
    }

    /// The text of a file that the source map names, where Espalier holds it.
    pub fn source(&self, file: &str) -> Option<&'static str> {
        let found = espalier_quickjs::SOURCES.iter().find(|(name, _)| Path::new(file).ends_with(name));
        found.filter(|_| self.is_builtin()).map(|(_, text)| *text)
    }

    pub(crate) fn code(&self) -> Result<&Arc<Code>, EngineError> {
        if let Some(code) = self.0.code.get() {
            return Ok(code);
        }
        self.check_unchanged()?;
        let code = match &self.profile().stock {
            Some(stock) => Code::stock(self.path(), stock, self.build_id()),
            None if self.is_builtin() => Code::builtin(self.path()),
            None => Code::instrumented(self.path()),
        };
        let code = code.map_err(|cause| EngineError::Code { path: self.path().into(), cause })?;
        Ok(self.0.code.get_or_init(|| Arc::new(code)))
    }

    pub(crate) fn failure(&self, failure: StartFailure, streams: &Streams) -> EngineError {
        let failure = match failure {
            StartFailure::Exited(_) | StartFailure::NoHandshake if self.profile().stock.is_some() => {
                StartFailure::NoHarness
            }
            failure => failure,
        };
        EngineError::Start { engine: self.name().into(), failure, stderr: streams.stderr.tail() }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0.program.path
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.0.program.image.is_some()
    }

    pub(crate) fn stacks(&self) -> &Stacks {
        &self.0.stacks
    }

    /// The file of the build that has this one's name. No name stands for the executable.
    pub(crate) fn own_file(&self, named: &Path) -> Option<&Path> {
        let Some(name) = named.file_name() else { return Some(self.path()) };
        self.0.program.files.iter().map(PathBuf::as_path).find(|file| file.file_name() == Some(name))
    }

    /// The registration's arguments.
    pub(crate) fn own_args(&self) -> &[String] {
        &self.0.program.args
    }

    pub(crate) fn args(&self, flags: &[String]) -> Vec<String> {
        let harness = self.profile().stock.iter().flat_map(|stock| ["-e".to_owned(), stock.harness.clone()]);
        self.all_flags(flags).into_iter().chain(harness).collect()
    }

    /// Another build numbers its edges differently, so its coverage must not be mixed with this one's.
    pub(crate) fn check_unchanged(&self) -> Result<(), EngineError> {
        let unchanged = self.0.program.stamps().is_ok_and(|stamps| stamps == self.0.stamps);
        if unchanged { Ok(()) } else { Err(EngineError::Rebuilt(self.path().into())) }
    }

    pub(crate) fn sandbox(&self) -> Result<Sandbox, EngineError> {
        Ok(Sandbox::new(self.0.confinement, &self.0.program.files)?)
    }
}

impl Program {
    fn builtin() -> io::Result<Self> {
        let mut image =
            File::from(rustix::fs::memfd_create("quickjs", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        image.write_all(espalier_quickjs::EXECUTABLE)?;
        rustix::fs::fcntl_add_seals(&image, SealFlags::WRITE | SealFlags::SHRINK | SealFlags::GROW)?;
        // The child executes it by this number, after its REPRL descriptors have been put in place.
        let image = rustix::io::fcntl_dupfd_cloexec(image, reprl::LAST_DESCRIPTOR + 1)?;
        let path = format!("/proc/self/fd/{}", image.as_raw_fd()).into();
        Ok(Self { path, args: Vec::new(), files: Vec::new(), image: Some(image) })
    }

    fn on_disk(path: &Path, args: &[String], profile: &Profile) -> io::Result<Self> {
        let path = path.canonicalize()?;
        let metadata = path.metadata()?;
        if !metadata.is_file() || metadata.permissions().mode() & 0o111 == 0 {
            return Err(io::Error::other("it is not an executable file"));
        }
        // Never the whole folder, which may be the user's home.
        let folder = path.parent().unwrap_or(&path);
        let companions = profile.companions.iter().map(|name| folder.join(name));
        let libraries =
            [folder.to_owned(), folder.join("lib"), folder.join("../lib")].into_iter().flat_map(libraries_in);
        let named = args.iter().map(|arg| PathBuf::from(arg.split_once('=').map_or(arg.as_str(), |(_, value)| value)));
        let mut files: Vec<_> =
            companions.chain(libraries).chain(named).filter(|file| file.is_absolute() && file.is_file()).collect();
        files.sort();
        files.push(path.clone());
        Ok(Self { path, args: args.to_vec(), files, image: None })
    }

    /// Of the system's libraries, only one that holds the engine is part of the build.
    fn stock(path: &Path, args: &[String], profile: &Profile) -> io::Result<Self> {
        let path = path.canonicalize()?;
        open_stock(&path)?;
        let is_engine = |library: &Path| profile.stock.as_ref().is_some_and(|stock| stock.is_engine_library(library));
        let mut files = loaded_libraries(&path)?;
        files.retain(|library| is_engine(library) || !espalier_sandbox::is_system_path(library));
        files.push(path.clone());
        Ok(Self { path, args: args.to_vec(), files, image: None })
    }

    /// Of the executable and each of its files.
    fn stamps(&self) -> io::Result<Vec<Stamp>> {
        let stamp = |file: fs::Metadata| Ok((file.modified()?, file.len(), file.ino()));
        self.files.iter().chain([&self.path]).map(|file| stamp(file.metadata()?)).collect()
    }

    fn build_id(&self, profile: &Profile) -> Result<String, EngineError> {
        let mut hash = Xxh3::new();
        // Folders are left out, so that a copy on another machine is the same build.
        let mut files: Vec<_> = self.files.iter().filter(|&file| *file != self.path).collect();
        files.sort_by_key(|file| file.file_name());
        let without_folder = |arg: &String| {
            let value = arg.split_once('=').map_or(arg.as_str(), |(_, value)| value);
            let name = files.iter().find(|file| file.as_path() == Path::new(value)).and_then(|file| file.file_name());
            name.map_or(arg.clone(), |name| arg.replace(value, &name.to_string_lossy()))
        };
        let args: Vec<_> = self.args.iter().map(without_folder).collect();
        hash.update(format!("{args:?}{}", profile.source).as_bytes());
        if profile.stock.is_some() {
            hash.update(&BLOCKS_VERSION.to_le_bytes());
        }
        for path in files.into_iter().chain([&self.path]) {
            hash_file(path, &mut hash).map_err(|cause| EngineError::Shell { path: path.clone(), cause })?;
        }
        Ok(format!("{:016x}", hash.digest()))
    }
}

/// The shared libraries in a folder of the build. The system's are readable anyway, and no part of it.
fn libraries_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let folder = folder.canonicalize().ok().filter(|folder| !espalier_sandbox::is_system_path(folder));
    let entries = folder.and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().split('.').skip(1).any(|part| part == "so"))
        .map(|entry| entry.path())
}

fn hash_file(path: &Path, hash: &mut Xxh3) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(1 << 20, File::open(path)?);
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(());
        }
        hash.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}
