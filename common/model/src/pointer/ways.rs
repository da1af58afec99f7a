//! The owner's ways of working, such as two postures or two desks, and the points that stand for
//! them when the SVM is trained.

use nalgebra::DVector;

use crate::device::Speed;
use crate::svm::Example;

/// A sitting of this many movements is sure enough to stand where it was made. A shorter one is
/// drawn toward the middle of its way.
pub const FULL_SITTING: usize = 32;
/// The enrollment counts as this many movements in the middle of the way that grows from it.
const ANCHOR: f64 = 64.0;
/// This many matches are left out, those that lie farthest from their ways. A stranger who was
/// lucky as often has then taught the template nothing.
const DOUBTED: usize = 3;

/// A sitting after the enrollment, in the eigenspace.
pub struct PlacedSitting {
    pub at: DVector<f64>,
    pub movements: usize,
    pub speed: Option<Speed>,
    pub is_taught: bool,
}

/// The squared distance that chance puts between the owner and their own middle.
#[derive(Clone, Copy)]
pub struct Noise {
    /// Of one movement. It averages out over a sitting.
    pub scatter: f64,
    /// Of a sitting, however long.
    pub drift: f64,
}

/// What the SVM learns of the later sittings.
pub struct Ways {
    pub examples: Vec<Example>,
    /// How many ways there are beside the enrollment's.
    pub founded: usize,
}

struct Way<'a> {
    speed: Option<Speed>,
    /// [`ANCHOR`] for a way that grows from the enrollment, and zero for one that was taught.
    anchor: f64,
    members: Vec<&'a PlacedSitting>,
}

/// Takes the sittings in the order of their making.
///
/// Only a taught sitting can found a way, and sittings at different pointer speeds never share one.
pub fn group(places: &[PlacedSitting], noise: Noise) -> Ways {
    let mut ways = Vec::<Way>::new();
    for place in places {
        if ways.iter().all(|way| way.speed != place.speed) {
            ways.push(Way::new(place.speed, ANCHOR));
        }
    }
    for taught in places.iter().filter(|place| place.is_taught) {
        let (mut way, excess) = nearest(&ways, taught, noise);
        if excess > noise.drift {
            way = ways.len();
            ways.push(Way::new(taught.speed, 0.0));
        }
        ways[way].members.push(taught);
    }
    let matches = places.iter().filter(|place| !place.is_taught);
    let mut matches: Vec<_> = matches
        .map(|place| (place, nearest(&ways, place, noise)))
        .collect();
    matches.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
    for (place, (way, _)) in matches.into_iter().skip(DOUBTED) {
        ways[way].members.push(place);
    }
    Ways {
        examples: ways.iter().flat_map(|way| way.examples(noise)).collect(),
        founded: ways.iter().filter(|way| way.anchor == 0.0).count(),
    }
}

/// The way's number, and the squared distance from it beyond what scatter explains.
fn nearest(ways: &[Way], place: &PlacedSitting, noise: Noise) -> (usize, f64) {
    let excess = |way: &Way| {
        let squared = (&place.at - way.middle(place.at.len())).norm_squared();
        squared - way.uncertainty(noise) - noise.scatter / place.weight()
    };
    let numbered = ways.iter().enumerate();
    numbered
        .filter(|(_, way)| way.speed == place.speed)
        .map(|(number, way)| (number, excess(way)))
        .min_by(|(_, a), (_, b)| a.total_cmp(b))
        .expect("every speed has a way that grows from the enrollment")
}

impl PlacedSitting {
    fn weight(&self) -> f64 {
        self.movements.min(FULL_SITTING) as f64
    }
}

impl Way<'_> {
    fn new(speed: Option<Speed>, anchor: f64) -> Self {
        Self {
            speed,
            anchor,
            members: Vec::new(),
        }
    }

    fn weight(&self) -> f64 {
        self.anchor + self.members.iter().map(|place| place.weight()).sum::<f64>()
    }

    fn middle(&self, axes: usize) -> DVector<f64> {
        let add = |sum, place: &&PlacedSitting| sum + &place.at * place.weight();
        self.members.iter().fold(DVector::zeros(axes), add) / self.weight()
    }

    /// A taught way's middle is off by chance, which adds as much to everyone's distance from it.
    /// The scale already allows for that in the enrollment.
    fn uncertainty(&self, noise: Noise) -> f64 {
        if self.anchor > 0.0 {
            0.0
        } else {
            noise.scatter / self.weight()
        }
    }

    fn examples(&self, noise: Noise) -> impl Iterator<Item = Example> {
        self.members.iter().map(move |place| {
            let middle = self.middle(place.at.len());
            let point = middle.lerp(&place.at, place.weight() / FULL_SITTING as f64);
            Example {
                point: point.data.into(),
                uncertainty: self.uncertainty(noise),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOISE: Noise = Noise {
        scatter: 16.0,
        drift: 4.0,
    };

    fn place(at: f64, is_taught: bool, speed: f64) -> PlacedSitting {
        PlacedSitting {
            at: DVector::from_element(1, at),
            movements: 16,
            speed: speed.try_into().ok(),
            is_taught,
        }
    }

    fn points(places: &[PlacedSitting]) -> Vec<f64> {
        let examples = group(places, NOISE).examples;
        examples.iter().map(|example| example.point[0]).collect()
    }

    #[test]
    fn a_far_taught_sitting_founds_a_way_and_later_ones_nearby_join_it() {
        let far = [place(10.0, true, 1.0), place(12.0, true, 1.0)];
        assert_eq!(points(&far[..1]), [10.0]);
        assert_eq!(points(&far), [10.5, 11.5]);
        let ways = group(&far, NOISE);
        assert_eq!((ways.founded, ways.examples[0].uncertainty), (1, 0.5));
    }

    #[test]
    fn the_three_farthest_matches_are_left_out_and_the_rest_lean_on_the_enrollment() {
        let matches = [9.0, 5.0, -9.0, 8.0].map(|at| place(at, false, 1.0));
        assert!(points(&matches[..3]).is_empty());
        assert_eq!(points(&matches), [3.0]);
    }

    #[test]
    fn sittings_at_different_speeds_share_no_middle() {
        let far = [place(10.0, true, 1.0), place(12.0, true, 2.0)];
        assert_eq!(points(&far), [10.0, 12.0]);
    }
}
