//! Multiple kernel learning: a radial kernel over the mouse's features and a linear one over the
//! keys', averaged into one SVM.

mod features;
mod lasso;

use anyhow::ensure;
use libsvm_rs::train::svm_train;
use libsvm_rs::{KernelType, SvmNode, SvmParameter, SvmProblem, SvmType};
use mousedyn_model::average;
use mousedyn_watchd::action::Action;
use serde::{Deserialize, Serialize};

use self::features::{Minute, Values};

const LEAST_MINUTES: usize = 3;
/// On each side. The kernel matrix grows with the square of this.
const MOST_MINUTES: usize = 800;
/// Without a cohort: the share of the owner's minutes that are left outside.
const NU: f64 = 0.1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Mkl {
    mouse: Vec<Column>,
    keys: Vec<Column>,
    /// A linear kernel cannot enclose one class, so without a cohort both are radial.
    is_two_class: bool,
    support: Vec<(f64, Example)>,
    offset: f64,
    /// Brings the scores of different models to one scale.
    unit: f64,
}

/// A feature that is in use, and how it is standardised.
#[derive(Debug, Serialize, Deserialize)]
struct Column {
    index: usize,
    mean: f64,
    deviation: f64,
}

/// A minute's standardised features. Either signal may be absent.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Example {
    mouse: Option<Vec<f64>>,
    keys: Option<Vec<f64>>,
}

impl Mkl {
    pub fn train(owner: &[Vec<Action>], cohort: &[Vec<Vec<Action>>]) -> anyhow::Result<Self> {
        let mut all = minutes(owner.iter());
        let own = all.len();
        ensure!(
            own >= LEAST_MINUTES,
            "too little to learn from; record at least {LEAST_MINUTES} minutes of input"
        );
        all.extend(minutes(cohort.iter().flatten()));
        let label = |index| if index < own { 1.0 } else { -1.0 };
        let labels: Vec<f64> = (0..all.len()).map(label).collect();
        let mut mkl = Self {
            mouse: columns(all.iter().filter_map(|minute| minute.mouse.as_ref())),
            keys: columns(all.iter().filter_map(|minute| minute.keys.as_ref())),
            is_two_class: all.len() > own,
            support: Vec::new(),
            offset: 0.0,
            unit: 1.0,
        };
        if mkl.is_two_class {
            mkl.select_keys(&all, &labels);
        }
        let examples: Vec<_> = all.iter().map(|minute| mkl.example(minute)).collect();
        mkl.solve(&examples, labels, own);
        Ok(mkl)
    }

    /// The mean decision over the attempt's minutes.
    pub fn score(&self, attempt: &[Action]) -> Option<f64> {
        let (mut sum, mut seconds) = (0.0, 0.0);
        for minute in features::minutes(attempt) {
            let example = self.example(&minute);
            if example.mouse.is_some() || example.keys.is_some() {
                let term =
                    |(weight, vector): &(f64, Example)| weight * self.kernel(vector, &example);
                sum += minute.seconds * (self.support.iter().map(term).sum::<f64>() - self.offset);
                seconds += minute.seconds;
            }
        }
        (seconds > 0.0).then(|| sum / seconds / self.unit)
    }

    fn select_keys(&mut self, minutes: &[Minute], labels: &[f64]) {
        let row = |(minute, &label)| Some((self.example(minute).keys?, label));
        let (rows, labels): (Vec<_>, Vec<_>) = minutes.iter().zip(labels).filter_map(row).unzip();
        let mut is_chosen = lasso::select(&rows, &labels).into_iter();
        self.keys.retain(|_| is_chosen.next() == Some(true));
    }

    fn solve(&mut self, examples: &[Example], labels: Vec<f64>, own: usize) {
        // libsvm's row for a given kernel: the example's number from 1, then its kernels.
        let row = |(number, a): (i32, &Example)| {
            let kernels = examples.iter().map(|b| self.kernel(a, b));
            let values = (0..).zip([f64::from(number)].into_iter().chain(kernels));
            values
                .map(|(index, value)| SvmNode { index, value })
                .collect()
        };
        let instances = (1..).zip(examples).map(row).collect();
        let mut parameters = SvmParameter {
            svm_type: SvmType::OneClass,
            kernel_type: KernelType::Precomputed,
            nu: NU,
            ..SvmParameter::default()
        };
        if self.is_two_class {
            parameters.svm_type = SvmType::CSvc;
            // Balances the classes without throwing the cohort's minutes away.
            parameters.weight = vec![(1, (examples.len() - own) as f64 / own as f64)];
        }
        libsvm_rs::set_quiet(true);
        let model = svm_train(&SvmProblem { labels, instances }, &parameters);
        let vectors = model.sv_indices.iter().map(|n| examples[n - 1].clone());
        self.support = model.sv_coef[0].iter().copied().zip(vectors).collect();
        self.offset = model.rho[0];
        if !self.is_two_class {
            self.calibrate(examples, &model.sv_indices);
        }
    }

    /// With few minutes, each is a support vector and props up its own score. So the boundary
    /// is set by how they score without that.
    fn calibrate(&mut self, examples: &[Example], numbers: &[usize]) {
        let all: f64 = self.support.iter().map(|(weight, _)| weight).sum();
        let nearness = |(number, example): (usize, &Example)| {
            let (mut sum, mut weights) = (0.0, 0.0);
            let support = self.support.iter().zip(numbers);
            for ((weight, vector), _) in support.filter(|&(_, &other)| other != number) {
                sum += weight * self.kernel(vector, example);
                weights += weight;
            }
            sum * all / f64::max(weights, f64::MIN_POSITIVE)
        };
        let mut scores: Vec<f64> = (1..).zip(examples).map(nearness).collect();
        scores.sort_by(f64::total_cmp);
        self.offset = scores[(NU * scores.len() as f64) as usize];
        self.unit = self.offset;
    }

    fn example(&self, minute: &Minute) -> Example {
        let standard = |row: &Option<Values>, columns: &[Column]| {
            let row = row.as_ref().filter(|_| !columns.is_empty())?;
            let value = |column: &Column| match row.get(column.index) {
                Some(Some(value)) => ((value - column.mean) / column.deviation).clamp(-4.0, 4.0),
                _ => 0.0,
            };
            Some(columns.iter().map(value).collect())
        };
        Example {
            mouse: standard(&minute.mouse, &self.mouse),
            keys: standard(&minute.keys, &self.keys),
        }
    }

    /// A signal that either example lacks adds nothing, which keeps the sum a kernel.
    fn kernel(&self, a: &Example, b: &Example) -> f64 {
        let mean = |a: &Option<Vec<f64>>, b: &Option<Vec<f64>>, term: fn(f64, f64) -> f64| {
            let (a, b) = (a.as_ref()?, b.as_ref()?);
            Some(a.iter().zip(b).map(|(&a, &b)| term(a, b)).sum::<f64>() / a.len() as f64)
        };
        let radial = |a, b| mean(a, b, |a, b| (a - b).powi(2)).map(|squared| (-squared).exp());
        let keys = match self.is_two_class {
            true => mean(&a.keys, &b.keys, |a, b| a * b),
            false => radial(&a.keys, &b.keys),
        };
        (radial(&a.mouse, &b.mouse).unwrap_or(0.0) + keys.unwrap_or(0.0)) / 2.0
    }
}

/// Evenly thinned out, if there are too many.
fn minutes<'a>(attempts: impl Iterator<Item = &'a Vec<Action>>) -> Vec<Minute> {
    let all: Vec<_> = attempts.flat_map(|a| features::minutes(a)).collect();
    let step = all.len().div_ceil(MOST_MINUTES).max(1);
    all.into_iter().step_by(step).collect()
}

/// The features that vary, and that at least a quarter of the rows have.
fn columns<'a>(rows: impl Iterator<Item = &'a Values>) -> Vec<Column> {
    let rows: Vec<_> = rows.collect();
    let column = |index| {
        let values: Vec<f64> = rows.iter().filter_map(|row| row[index]).collect();
        let mean = average::mean(values.iter().copied())?;
        let deviation = average::mean(values.iter().map(|v| (v - mean).powi(2)))?.sqrt();
        (4 * values.len() >= rows.len() && deviation > 1e-9).then_some(Column {
            index,
            mean,
            deviation,
        })
    };
    let width = rows.first().map_or(0, |row| row.len());
    (0..width).filter_map(column).collect()
}
