//! Runs a sentence model on this machine. Texts that mean the same get vectors that point the same way.

mod bert;
#[cfg(feature = "hub")]
mod hub;
mod weights;

use std::fmt::Display;
use std::path::Path;

use bugsig_core::Error;
use bugsig_core::text::regex;
use tokenizers::{DecodeOptions, EncodeOptions, Override, Tokenizer, TruncationParams};

use crate::bert::{Bert, Config};
use crate::weights::Weights;

pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// A report says what is wrong at its start, and the time grows with each token.
const MOST_TOKENS: usize = 128;

/// What to do about a model of the hub that is not on this machine.
#[derive(Clone, Copy, PartialEq)]
pub enum IfMissing {
    Download,
    Fail,
}

pub struct Model {
    /// Its name on the hub, or its folder's absolute path.
    pub name: String,
    /// Of its files. Vectors compare only if this is the same.
    pub checksum: u32,
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Model {
    /// `name` is a folder, or else a model of the Hugging Face hub.
    #[cfg_attr(not(feature = "hub"), expect(unused_variables))]
    pub fn open(name: &str, if_missing: IfMissing) -> Result<Self, Error> {
        if let Some(folder) = std::path::absolute(name).ok().filter(|folder| folder.is_dir()) {
            let remedy = format!("put the {} of one BERT sentence model in the folder", FILES.join(", "));
            return Self::read(&folder.to_string_lossy(), &folder, &remedy);
        }
        #[cfg(feature = "hub")]
        if hub::is_name(name) {
            let (folder, remedy) = hub::find(name, if_missing)?;
            return Self::read(name, &folder, &remedy);
        }
        Err(Error::Invalid(format!(
            "there is no model in {name}; run `bugsig bugs embed --model` with its folder, or its name on the hub"
        )))
    }

    fn read(name: &str, folder: &Path, remedy: &str) -> Result<Self, Error> {
        let unusable = |path: &Path, why: &dyn Display| {
            Error::Invalid(format!("cannot use the model's {}: {why}; {remedy}", path.display()))
        };
        let mut checksum = flate2::Crc::new();
        let mut read = |path: &Path| {
            std::fs::read(path).inspect(|bytes| checksum.update(bytes)).map_err(|why| unusable(path, &why))
        };
        let [config_path, tokenizer_path, weights_path] = &FILES.map(|file| folder.join(file));
        let config = Config::parse(&read(config_path)?).map_err(|why| unusable(config_path, &why))?;
        let tokenizer =
            tokenizers::from_bytes(read(tokenizer_path)?).map_err(|why| unusable(tokenizer_path, &why))?;
        let bert = Weights::parse(&read(weights_path)?)
            .and_then(|weights| Bert::new(&config, &weights))
            .map_err(|why| unusable(weights_path, &why))?;
        Ok(Self { name: name.to_owned(), checksum: checksum.sum(), tokenizer, bert })
    }

    /// A vector for each text, which is empty if the model cannot read it. Several at once take less time each.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let misfit = |why: &dyn Display| {
            let remedy = "take all its files from one model";
            Error::Invalid(format!("the model {} cannot read a text: {why}; {remedy}", self.name))
        };
        let mut truncation = TruncationParams::default();
        truncation.max_length = MOST_TOKENS.min(self.bert.most_tokens());
        let mut options = EncodeOptions::default();
        (options.padding, options.truncation) = (Override::Off, Override::With(truncation));
        let encodings = self.tokenizer.encode(texts.to_vec(), &options).wait().map_err(|why| misfit(&why))?;
        let tokens: Vec<&[u32]> = encodings
            .iter()
            .map(|encoding| encoding.ids())
            .map(|ids| if self.knows(ids) { ids } else { &[] })
            .collect();
        self.bert.mean_states(&tokens).map_err(|why| misfit(&why))
    }

    /// A foreign script becomes unknown tokens or single letters, and all such texts would get nearly one vector.
    fn knows(&self, tokens: &[u32]) -> bool {
        let is_word = |token: &&u32| {
            let text = self.tokenizer.decode(&[**token], &DecodeOptions::default()).unwrap_or_default();
            regex!(r"^\W{0,2}[\p{L}\p{M}]{2,}$").is_match(&text)
        };
        tokens.iter().filter(is_word).count() * 5 >= tokens.len()
    }
}

#[cfg(all(test, feature = "hub"))]
mod peers {
    use super::*;

    #[test]
    #[ignore = "downloads the model"]
    fn the_default_model_gives_the_vector_that_sentence_transformers_gives() {
        let model = Model::open(DEFAULT_MODEL, IfMissing::Download).unwrap();
        let texts = ["Each sentence is converted", "This is an example sentence"].map(String::from);
        let vector = model.embed(&texts).unwrap().remove(1);
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        for (value, wanted) in vector.iter().zip([0.06766, 0.06350, 0.04871]) {
            assert!((value / length - wanted).abs() < 1e-4, "{} is not {wanted}", value / length);
        }
        let texts = ["crash", "อีเมลส่งซ้ำ", "🎉🎉", "无法登录账户", "Письма приходят дважды"].map(String::from);
        let lengths: Vec<usize> = model.embed(&texts).unwrap().iter().map(Vec::len).collect();
        assert_eq!(lengths, [384, 0, 0, 0, 0]);
    }
}
