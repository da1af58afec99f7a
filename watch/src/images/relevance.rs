//! Layer-wise relevance propagation by the z⁺ rule: each unit hands its relevance down to its
//! inputs, in proportion to what they added to it.

use candle_core::{Result, Tensor, Var};

use super::network::{Dense, Trunk, convolve, pool};
use super::views::Views;

/// `away` is each embedding unit's part in the distance. The map has the layout of the views.
pub fn map(trunk: &Trunk, head: &Dense, views: &Views, away: &Tensor) -> Result<Vec<f32>> {
    let layers = trunk.activations(&[views])?;
    let weights = head.weights.relu()?;
    let top = |input: &Tensor| pool(input)?.matmul(&weights);
    let mut relevance = hand_down(&layers[trunk.0.len()], away, top)?;
    for (input, kernel) in layers.iter().zip(&trunk.0).rev() {
        let kernel = kernel.detach().relu()?;
        relevance = hand_down(input, &relevance, |input| convolve(input, &kernel))?;
    }
    relevance.flatten_all()?.to_vec1()
}

/// `layer` is linear with weights of one sign, so its gradient does the sharing out.
fn hand_down(
    input: &Tensor,
    relevance: &Tensor,
    layer: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    let input = Var::from_tensor(&input.detach())?;
    let output = layer(&input)?;
    let shares = (relevance / (&output + 1e-9)?)?.detach();
    let gradients = (output * shares)?.sum_all()?.backward()?;
    let gradient = gradients
        .get(&input)
        .expect("the output depends on the input");
    Ok((gradient * input.as_tensor())?.detach())
}

#[cfg(test)]
mod tests {
    use mousedyn_lab::simulate::Person;
    use mousedyn_watchd::action::actions;

    use candle_core::Device;
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::images::network::{EMBEDDING, FEATURES};
    use crate::images::views::pieces;

    #[test]
    fn all_the_relevance_arrives_and_only_on_ink() {
        let views = pieces(&[actions(&Person::new(1).work(1, 12))], 1).remove(0);
        let head = Dense::random(&mut StdRng::seed_from_u64(1), FEATURES, EMBEDDING).unwrap();
        let away = Tensor::new(&[[0.5f32; EMBEDDING]], &Device::Cpu).unwrap();
        let map = map(&Trunk::shipped().unwrap(), &head, &views, &away).unwrap();
        assert!((map.iter().sum::<f32>() - 0.5 * EMBEDDING as f32).abs() < 0.01);
        assert!(
            map.iter()
                .zip(&views.0)
                .all(|(&r, &ink)| r == 0.0 || (r > 0.0 && ink > 0.0))
        );
    }
}
