//! The command line: arguments and printing only.

mod bench;
mod brain;
mod clip;
mod console;
mod export;
mod force;
mod init;
#[cfg(feature = "viewer")]
mod picture;
mod ranges;
mod runs;
mod seeds;
mod source;
mod stats;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::source::SourceArgs;
use crate::error::Result;

const EXAMPLES: &str = "Examples:
  surefoot                                     watch 200 walkers on the waves
  surefoot --clips cmu-104                     the same on real motion capture
  surefoot plaza                               watch 300 people cross a square
  surefoot init park                           write a scene of your own to edit
  surefoot record --seed 7 -o walk.run         record a run
  surefoot stats walk.run --feet off           measure it with planting off
  surefoot export walk.run --format bvh -o out";

/// A crowd simulator whose feet do not slide, and which proves it.
///
/// With no command, shows SOURCE in a window, or prints its statistics where there can be none.
#[derive(Parser)]
#[command(name = "surefoot", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Show the crowd in a window
    #[cfg(feature = "viewer")]
    #[command(after_help = "Examples:
  surefoot view plaza                  a built-in scene; `?` lists the keys
  surefoot view walk.run --feet off    a run, without its planting")]
    View(SourceArgs),
    /// Record a run, and print its hash
    #[command(after_help = "Examples:
  surefoot record --seed 7 -o walk.run           a minute on the waves
  surefoot record park/scene.toml -o park.run    a scene of your own
  surefoot record park/scene.toml --keep park.run -o take2.run
                                                 simulate only those whom an edit reaches")]
    Record(runs::RecordArgs),
    /// Simulate a run again, and name the first difference
    #[command(after_help = "Examples:
  surefoot verify walk.run    exits with 1 if it differs")]
    Verify(runs::VerifyArgs),
    /// Measure the feet and the journeys, and rank the worst moments
    #[command(after_help = "Examples:
  surefoot stats --clips cmu-16                    real capture on the waves
  surefoot stats walk.run --json --csv each.csv    for a script and a spreadsheet")]
    Stats(stats::StatsArgs),
    /// Draw the window's picture to a PNG, a video or a folder, with no display
    #[cfg(feature = "viewer")]
    Render(picture::RenderArgs),
    /// Draw moments of one walker's step side by side
    #[cfg(feature = "viewer")]
    Strip(picture::StripArgs),
    /// Write the walkers' motion for other tools
    #[command(after_help = export::EXAMPLES)]
    Export(export::ExportArgs),
    /// Write a commented scene and brain to edit
    #[command(after_help = "Examples:
  surefoot init park                   a small scene that explains each setting
  surefoot init square --from plaza    a copy of a built-in scene")]
    Init(init::InitArgs),
    /// Measure, clean and sort out motion captures
    #[command(subcommand)]
    #[command(after_help = clip::EXAMPLES)]
    Clip(clip::ClipCommand),
    /// Try out a fuzzy brain
    #[command(subcommand)]
    #[command(after_help = brain::EXAMPLES)]
    Brain(brain::BrainCommand),
    /// Time the simulation, and each pass of its tick
    Bench(bench::BenchArgs),
    /// Print a script that makes a shell complete these commands
    #[command(after_help = "Examples:
  surefoot completions bash > ~/.local/share/bash-completion/completions/surefoot
  surefoot completions fish > ~/.config/fish/completions/surefoot.fish")]
    Completions { shell: Shell },
}

/// Runs the program on the arguments of this process.
pub fn main() -> ExitCode {
    // Windows' shells leave `takes/*.bvh` to the program.
    match run(Cli::parse_from(wild::args_os())) {
        Ok(()) if console::was_interrupted() => ExitCode::from(console::INTERRUPTED),
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::note(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        #[cfg(feature = "viewer")]
        None => picture::view_or_measure(&cli.source),
        #[cfg(feature = "viewer")]
        Some(Command::View(args)) => picture::view(&args),
        #[cfg(feature = "viewer")]
        Some(Command::Render(args)) => picture::render(&args),
        #[cfg(feature = "viewer")]
        Some(Command::Strip(args)) => picture::strip(&args),
        #[cfg(not(feature = "viewer"))]
        None => {
            console::note("This build has no window, so here are the statistics.");
            stats::print_table(&cli.source, cli.source.open()?)
        }
        Some(Command::Record(args)) => runs::record(&args),
        Some(Command::Verify(args)) => runs::verify(&args),
        Some(Command::Stats(args)) => stats::stats(&args),
        Some(Command::Export(args)) => export::export(&args),
        Some(Command::Init(args)) => init::init(&args),
        Some(Command::Clip(command)) => clip::clip(&command),
        Some(Command::Brain(command)) => brain::brain(&command),
        Some(Command::Bench(args)) => bench::bench(&args),
        Some(Command::Completions { shell }) => {
            // The generator would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "surefoot", &mut script);
            console::print(|out| out.write_all(&script))
        }
    }
}
