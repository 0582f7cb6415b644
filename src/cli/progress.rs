//! The progress bar of long jobs, and Ctrl-C.

use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use firststep::{Options, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// A job that ends sooner shows nothing.
const QUIET: Duration = Duration::from_millis(400);
const INTERRUPTED: i32 = 130;

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static WRITING: Mutex<()> = Mutex::new(());

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The same options, showing progress if standard error is a terminal.
pub fn watched(options: Options) -> Options {
    let start = Instant::now();
    if !std::io::stderr().is_terminal() {
        return options;
    }
    options.progress(move |progress| {
        if start.elapsed() > QUIET {
            show(progress);
        }
    })
}

fn show(progress: Progress<'_>) {
    catch_interrupts();
    let mut bar = locked(&BAR);
    let bar = bar.get_or_insert_with(|| {
        let bar = ProgressBar::no_length();
        bar.enable_steady_tick(Duration::from_millis(120));
        bar
    });
    if bar.message() != progress.phase || bar.length() != progress.total {
        let template = match (progress.total, progress.done) {
            (Some(_), _) => "{msg} [{bar:30}] {human_pos}/{human_len}",
            (None, 0) => "{spinner} {msg}",
            (None, _) => "{spinner} {msg}: {human_pos}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        bar.set_style(style.progress_chars("=> "));
        bar.set_message(progress.phase.to_owned());
        progress
            .total
            .map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
    }
    bar.set_position(progress.done);
}

/// Takes the bar off the screen, before anything else is written there.
pub fn clear() {
    if let Some(bar) = locked(&BAR).take() {
        bar.finish_and_clear();
    }
}

/// Runs `task` to its end even if Ctrl-C comes meanwhile, so that it leaves no half-written file.
pub fn uninterrupted<T>(task: impl FnOnce() -> T) -> T {
    let _writing = locked(&WRITING);
    catch_interrupts();
    task()
}

/// Until there is a bar or a file to tidy, Ctrl-C simply ends the process.
fn catch_interrupts() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        // Without a handler Ctrl-C still ends the run, only less tidily.
        let _ = ctrlc::set_handler(|| {
            let _writing = locked(&WRITING);
            clear();
            std::process::exit(INTERRUPTED);
        });
    });
}
