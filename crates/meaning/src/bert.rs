//! BERT's encoder. It is a dozen matrix products, so it needs no framework, which would slow every build.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayViewMut1, Axis, AxisDescription, Slice};
use serde::Deserialize;

use crate::weights::Weights;

/// A row for each token. The tokens of several texts follow each other.
type States = Array2<f32>;

#[derive(Deserialize)]
pub struct Config {
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    layer_norm_eps: f32,
    max_position_embeddings: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    vocab_size: usize,
}

impl Config {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let json: serde_json::Value = serde_json::from_slice(bytes).map_err(|why| why.to_string())?;
        if json["model_type"] != "bert" {
            return Err(format!("its `model_type` is {}, not \"bert\"", json["model_type"]));
        }
        let config = Self::deserialize(json).map_err(|why| why.to_string())?;
        let Self { hidden_size, num_attention_heads, type_vocab_size, .. } = config;
        if config.hidden_act != "gelu" {
            return Err("its `hidden_act` is not \"gelu\"".to_owned());
        }
        if hidden_size == 0 || type_vocab_size == 0 || !hidden_size.is_multiple_of(num_attention_heads) {
            return Err("its sizes do not fit together".to_owned());
        }
        Ok(config)
    }
}

pub struct Bert {
    words: Array2<f32>,
    /// What is added to a word for its place in the text.
    positions: Array2<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn new(config: &Config, weights: &Weights) -> Result<Self, String> {
        let table = |name, rows| {
            weights.get(&format!("embeddings.{name}_embeddings.weight"), (rows, config.hidden_size))
        };
        let sentences = table("token_type", config.type_vocab_size)?;
        let layers = (0..config.num_hidden_layers).map(|number| Layer::new(config, weights, number));
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)? + sentences.row(0),
            norm: Norm::new(config, weights, "embeddings")?,
            layers: layers.collect::<Result<_, _>>()?,
        })
    }

    pub fn most_tokens(&self) -> usize {
        self.positions.nrows()
    }

    /// For each text, the mean of its tokens' last states.
    pub fn mean_states(&self, texts: &[&[u32]]) -> Result<Vec<Vec<f32>>, String> {
        let width = self.words.ncols();
        let mut states = States::zeros((texts.iter().map(|tokens| tokens.len()).sum(), width));
        let mut spans = Vec::new();
        let mut row = 0;
        for tokens in texts {
            spans.push(row..row + tokens.len());
            for (token, position) in tokens.iter().zip(self.positions.rows()) {
                if *token as usize >= self.words.nrows() {
                    return Err("its tokenizer knows more words than its weights do".to_owned());
                }
                states.row_mut(row).assign(&(&self.words.row(*token as usize) + &position));
                row += 1;
            }
        }
        states = self.norm.apply(states);
        for layer in &self.layers {
            states = layer.apply(&states, &spans);
        }
        let mean = |span: Range<usize>| states.slice_axis(Axis(0), span.into()).mean_axis(Axis(0));
        Ok(spans.into_iter().map(|span| mean(span).map_or(Vec::new(), |mean| mean.to_vec())).collect())
    }
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    output_norm: Norm,
}

impl Layer {
    fn new(config: &Config, weights: &Weights, number: usize) -> Result<Self, String> {
        let Config { hidden_size: width, intermediate_size: inner, .. } = *config;
        let name = |part| format!("encoder.layer.{number}.{part}");
        let linear = |part, inputs, outputs| Linear::new(weights, &name(part), inputs, outputs);
        Ok(Self {
            heads: config.num_attention_heads,
            query: linear("attention.self.query", width, width)?,
            key: linear("attention.self.key", width, width)?,
            value: linear("attention.self.value", width, width)?,
            mix: linear("attention.output.dense", width, width)?,
            attention_norm: Norm::new(config, weights, &name("attention.output"))?,
            widen: linear("intermediate.dense", width, inner)?,
            narrow: linear("output.dense", inner, width)?,
            output_norm: Norm::new(config, weights, &name("output"))?,
        })
    }

    fn apply(&self, states: &States, spans: &[Range<usize>]) -> States {
        let states = self.attention_norm.apply(self.mix.apply(&self.attend(states, spans)) + states);
        let wide = self.widen.apply(&states).mapv_into(gelu);
        self.output_norm.apply(self.narrow.apply(&wide) + states)
    }

    /// In each head's columns, a token takes the values of its own text's tokens, by how well their keys fit
    /// its query.
    fn attend(&self, states: &States, spans: &[Range<usize>]) -> States {
        let width = states.ncols() / self.heads;
        let queries = self.query.apply(states) / (width as f32).sqrt();
        let keys = self.key.apply(states);
        let values = self.value.apply(states);
        let mut taken = States::zeros(states.dim());
        for span in spans {
            for head in 0..self.heads {
                let ranges = [span.clone(), head * width..(head + 1) * width];
                let part = |of: AxisDescription| Slice::from(ranges[of.axis.index()].clone());
                let mut shares = queries.slice_each_axis(part).dot(&keys.slice_each_axis(part).t());
                shares.rows_mut().into_iter().for_each(softmax);
                taken.slice_each_axis_mut(part).assign(&shares.dot(&values.slice_each_axis(part)));
            }
        }
        taken
    }
}

struct Linear {
    weight: Array2<f32>,
    bias: Array1<f32>,
}

impl Linear {
    fn new(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self, String> {
        Ok(Self {
            weight: weights.get(&format!("{name}.weight"), (outputs, inputs))?,
            bias: weights.get(&format!("{name}.bias"), outputs)?,
        })
    }

    fn apply(&self, states: &States) -> States {
        states.dot(&self.weight.t()) + &self.bias
    }
}

/// Gives each row a mean of 0 and a spread of 1, and then scales and shifts its columns.
struct Norm {
    weight: Array1<f32>,
    bias: Array1<f32>,
    epsilon: f32,
}

impl Norm {
    fn new(config: &Config, weights: &Weights, name: &str) -> Result<Self, String> {
        Ok(Self {
            weight: weights.get(&format!("{name}.LayerNorm.weight"), config.hidden_size)?,
            bias: weights.get(&format!("{name}.LayerNorm.bias"), config.hidden_size)?,
            epsilon: config.layer_norm_eps,
        })
    }

    fn apply(&self, mut states: States) -> States {
        for mut row in states.rows_mut() {
            let width = row.len() as f32;
            row -= row.sum() / width;
            row *= (row.dot(&row) / width + self.epsilon).sqrt().recip();
        }
        states * &self.weight + &self.bias
    }
}

fn softmax(mut scores: ArrayViewMut1<f32>) {
    let best = scores.fold(f32::MIN, |best, score| best.max(*score));
    scores.mapv_inplace(|score| (score - best).exp());
    scores *= scores.sum().recip();
}

/// `x` times the normal distribution at `x`, by Abramowitz and Stegun's 26.2.19. Unlike a call of `erf`, it
/// runs on several values at once.
fn gelu(x: f32) -> f32 {
    const FACTORS: [f32; 6] =
        [5.383e-6, 4.889_06e-5, 3.800_36e-5, 0.003_277_626, 0.021_141_006, 0.049_867_347];
    let base = 1.0 + FACTORS.iter().fold(0.0, |sum, factor| (sum + factor) * x.abs());
    x.max(0.0) - x.abs() * 0.5 / base.powi(16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_has_the_values_of_the_normal_distribution() {
        for (x, wanted) in [(0.0, 0.0), (1.0, 0.841_345), (-1.0, -0.158_655), (3.0, 2.995_95), (-900.0, 0.0)]
        {
            assert!((gelu(x) - wanted).abs() < 1e-5, "{x}: {}", gelu(x));
        }
    }
}
