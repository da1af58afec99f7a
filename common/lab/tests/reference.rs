//! Warping, kernel PCA and the SVM against dtw-python and scikit-learn, whose SVM is libsvm.

use mousedyn_lab::paper::kernel_pca::KernelPca;
use mousedyn_lab::paper::warping;
use mousedyn_model::svm::OneClass;
use serde::Deserialize;

#[derive(Deserialize)]
struct Numbers {
    data: Data,
    warping: [Warping; 3],
    kernel_pca: [Projection; 2],
    svm: [Boundary; 2],
}

#[derive(Deserialize)]
struct Data {
    points: Vec<Vec<f64>>,
    probes: [Vec<f64>; 6],
}

#[derive(Deserialize)]
struct Warping {
    a: Vec<f64>,
    b: Vec<f64>,
    distance: f64,
}

#[derive(Deserialize)]
struct Projection {
    gamma: f64,
    variance: f64,
    projected: [Vec<f64>; 6],
}

#[derive(Deserialize)]
struct Boundary {
    nu: f64,
    gamma: f64,
    offset: f64,
    decisions: [f64; 6],
}

fn numbers() -> Numbers {
    toml::from_str(include_str!("reference/numbers.toml")).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} for {expected}");
}

#[test]
fn warping_agrees_with_dtw_python() {
    for case in numbers().warping {
        assert_near(warping::distance(&case.a, &case.b), case.distance);
    }
}

#[test]
fn kernel_pca_agrees_with_scikit_learn() {
    let Numbers {
        data, kernel_pca, ..
    } = numbers();
    for case in kernel_pca {
        let pca = KernelPca::train(&data.points, case.gamma, case.variance).unwrap();
        assert_eq!(pca.components(), case.projected[0].len());
        let found = data.probes.each_ref().map(|probe| pca.project(probe));
        for axis in 0..pca.components() {
            // An eigenvector may point either way.
            let sign = (found[0][axis] * case.projected[0][axis]).signum();
            for (found, expected) in found.iter().zip(&case.projected) {
                assert_near(sign * found[axis], expected[axis]);
            }
        }
    }
}

#[test]
fn the_svm_agrees_with_libsvm() {
    let Numbers { data, svm, .. } = numbers();
    let points: Vec<_> = data.points.into_iter().map(Into::into).collect();
    for case in svm {
        let svm = OneClass::train(&points, case.nu, case.gamma).unwrap();
        assert_near(svm.offset(), case.offset);
        for (probe, expected) in data.probes.iter().zip(case.decisions) {
            assert_near(svm.decision(probe), expected);
        }
    }
}
