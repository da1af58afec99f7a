//! `mousedyn eval`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use mousedyn_lab::evaluate::{
    Estimate, Figures, Learning, Plan, PopulationSource, Report, Setting, Tries, evaluate,
};
use mousedyn_lab::method::Method;
use mousedyn_lab::plot;
use mousedyn_model::pointer::Population;
use mousedyn_model::recording::Recording;
use mousedyn_model::template::Strictness;

use crate::{files, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with a folder for each person, which holds enroll.csv and probe.csv
    study: PathBuf,
    /// Lengths to cut the attempts to; `recorded` leaves them as they are
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = length, default_value = "8,16,24,48")]
    movements: Vec<Length>,
    /// Any of `default` and `paper`
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        default_value = "default"
    )]
    method: Vec<Method>,
    /// Any of `lenient`, `balanced` and `strict`
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        default_value = "balanced"
    )]
    strictness: Vec<Strictness>,
    /// Enroll on each person's last N attempts only
    #[arg(long, value_name = "N")]
    enroll: Option<NonZeroUsize>,
    /// Stretch everyone's clock, to stand for an unfamiliar set-up
    #[arg(long, value_name = "FACTOR", value_parser = factor, default_value_t = 1.0)]
    slow: f64,
    /// Cross-validate: split the people into N groups, and judge each with statistics fitted without it
    #[arg(long, value_name = "N")]
    folds: Option<NonZeroUsize>,
    /// Another study to fit those statistics on, less any people named as in the group
    #[arg(long, value_name = "STUDY", requires = "folds")]
    fit_also: Vec<PathBuf>,
    /// Statistics from `mousedyn fit`, in place of the shipped ones
    #[arg(long, value_name = "FILE", conflicts_with = "folds")]
    population: Option<PathBuf>,
    /// Also try N generated, replayed and pieced-together attempts of each kind on each account
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    forgeries: Option<u16>,
    /// Go through the days of days.txt in order, with attempts as recorded, and measure from the Nth on
    #[arg(long, value_name = "N", conflicts_with_all = ["movements", "lucky"])]
    days: Option<usize>,
    /// First learn from up to N accepted logins in the first half of the probes, and measure the
    /// second. With --days, learn from every attempt after its day
    #[arg(long, value_name = "N")]
    learn: Option<Option<usize>>,
    /// Learn from N logins of the nearest stranger in the first half, who alone then attacks
    #[arg(long, value_name = "N", conflicts_with = "learn")]
    lucky: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write the error trade-off (DET) plot as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy)]
struct Length(Option<usize>);

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let study = files::read_study(&arguments.study, Recording::movements)?;
    let plan = arguments.plan()?;
    let bar = output::progress(study.len() * plan.settings.len())?;
    let report = evaluate(study, &plan, move || bar.inc(1))
        .with_context(|| arguments.study.display().to_string())?;
    let text = match arguments.json {
        true => serde_json::to_string(&report)?,
        false => describe(&report, &arguments).join("\n"),
    };
    output::print(&(text + "\n"))?;
    if let Some(path) = &arguments.plot {
        let name = arguments.study.file_name().unwrap_or("study".as_ref());
        files::write(path, plot::det(&name.to_string_lossy(), &report.results))?;
    }
    Ok(())
}

impl Arguments {
    fn plan(&self) -> anyhow::Result<Plan> {
        let mut settings = Vec::new();
        let lengths = self.days.map_or(&self.movements[..], |_| &[Length(None)]);
        for &method in &self.method {
            for &Length(movements) in lengths {
                settings.extend(self.strictness.iter().map(|&strictness| Setting {
                    method,
                    movements,
                    strictness,
                }));
            }
        }
        let population = match (self.folds, &self.population) {
            (Some(count), _) => PopulationSource::Folds {
                count: count.get(),
                others: files::read_studies(&self.fit_also, Recording::movements)?,
            },
            (None, Some(path)) => {
                PopulationSource::Given(files::parse(path, Population::from_toml)?.into())
            }
            (None, None) => PopulationSource::Given(Population::shipped().clone().into()),
        };
        Ok(Plan {
            settings,
            population,
            enroll: self.enroll.map(NonZeroUsize::get),
            slow: self.slow,
            forgeries: self.forgeries.map_or(0, usize::from),
            learning: self.learning(),
        })
    }

    fn learning(&self) -> Option<Learning> {
        let most = self.learn.map(|most| most.unwrap_or(usize::MAX));
        match self.days {
            Some(first) => Some(Learning::Days {
                first,
                most: most.unwrap_or(0),
            }),
            None => most
                .map(Learning::Owner)
                .or(self.lucky.map(Learning::Lucky)),
        }
    }
}

fn length(text: &str) -> anyhow::Result<Length> {
    let count =
        (!text.eq_ignore_ascii_case("recorded")).then(|| text.parse().map(NonZeroUsize::get));
    let count = count
        .transpose()
        .context("must be a number above zero, or `recorded`")?;
    Ok(Length(count))
}

fn factor(text: &str) -> anyhow::Result<f64> {
    let factor = text.parse()?;
    ensure!(
        (0.1..=10.0).contains(&factor),
        "must lie between 0.1 and 10"
    );
    Ok(factor)
}

fn describe(report: &Report, arguments: &Arguments) -> Vec<String> {
    let mut lines = vec!["Percent, with 95 % intervals over people.".to_owned()];
    let warning = "If the statistics were fitted on these people, this flatters: use --folds.";
    lines.extend(arguments.folds.is_none().then(|| warning.to_owned()));
    lines.extend(report.results.iter().flat_map(describe_figures));
    for refusal in &report.unenrolled {
        let (person, method, why) = (
            refusal.person.escape_debug(),
            refusal.method,
            &refusal.reason,
        );
        lines.push(format!("\n{person} has no {method} template: {why}"));
    }
    lines
}

fn describe_figures(of: &Figures) -> Vec<String> {
    let rate = |name: &str, Estimate { value, low, high }| {
        format!("  {name:<16} {value:5.1} ({low:.1}-{high:.1})")
    };
    let row = |name: &str, estimate, beside: f64, note| {
        format!("{:<39} {beside:5.1} {note}", rate(name, estimate))
    };
    let length = (of.setting.movements).map_or("as recorded".into(), |n| format!("{n} movements"));
    let mut lines = vec![
        format!(
            "\n{}, {length}, {}: {} owners, {} own and {} other attempts",
            of.setting.method, of.setting.strictness, of.owners, of.genuine, of.impostor
        ),
        row(
            "EER",
            of.eer,
            of.eer_per_person,
            "with each person's best threshold",
        ),
        row("FAR", of.far, of.far_worst_person, "on the weakest account"),
        row("FRR", of.frr, of.frr_by_checks, "by the check for replays"),
        rate("HTER", of.hter),
    ];
    lines.extend(of.tries.iter().map(|Tries { count, far, frr }| {
        format!("  In {count} tries, FAR is {far:.1} and FRR {frr:.1}.")
    }));
    for forgery in &of.forgeries {
        let (kind, alone) = (forgery.kind, forgery.scorer_alone);
        lines.push(row(kind, forgery.accepted, alone, "by the scorer alone"));
    }
    lines.extend(of.effort.map(|effort| {
        format!(
            "  Owners get in after {:.1} movements; half in {:.1} s, and 95 % in {:.1} s.",
            effort.mean_movements, effort.median_seconds, effort.p95_seconds
        )
    }));
    lines
}
