//! Product versions as people write them: `v4.6`, `4.6.0-rc.4`, `4.6.0-0.nightly-2020-06-15-093241`.

use std::cmp::Ordering;

use semver::Prerelease;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    numbers: [u64; 3],
    /// How many of the numbers were written: `4.6` stands for every 4.6.x.
    written: usize,
    pre_release: Prerelease,
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches(['v', 'V']).split('+').next()?;
        let (release, suffix) = text.split_once('-').unwrap_or((text, ""));
        let mut numbers = [0; 3];
        let mut written = 0;
        for part in release.split('.').take_while(|part| !matches!(*part, "x" | "z" | "*")) {
            *numbers.get_mut(written)? = part.parse().ok()?;
            written += 1;
        }
        // A suffix that semver rejects (`rc.01`) is still a pre-release.
        let pre_release = Prerelease::new(suffix).or_else(|_| Prerelease::new("0")).ok()?;
        (written > 0).then_some(Self { numbers, written, pre_release })
    }

    fn stream(&self) -> &[u64] {
        &self.numbers[..2]
    }

    /// Whether this version should hold a fix that first shipped in each of `fixed_in`.
    ///
    /// With fixes in 4.7.3 and 4.9.0, both 4.7.5 and 5.0.0 have it. 4.8.1 does not: its stream has no fix of its own,
    /// and is not later than all that have one.
    pub fn has_fix(&self, fixed_in: &[Version]) -> bool {
        match fixed_in.iter().find(|fix| fix.stream() == self.stream()) {
            Some(fix) => (self.numbers, &self.pre_release) >= (fix.numbers, &fix.pre_release),
            None => !fixed_in.is_empty() && fixed_in.iter().all(|fix| self.stream() > fix.stream()),
        }
    }
}

/// Comparisons that must all hold, such as `>=4.5, <4.7`. Pre-release suffixes are ignored.
#[derive(Clone, Debug)]
pub struct VersionRange(Vec<(&'static [Ordering], Version)>);

impl VersionRange {
    pub fn parse(text: &str) -> Option<Self> {
        use Ordering::{Equal, Greater, Less};
        const OPERATORS: [(&str, &[Ordering]); 8] = [
            (">=", &[Greater, Equal]),
            ("<=", &[Less, Equal]),
            ("!=", &[Less, Greater]),
            ("==", &[Equal]),
            (">", &[Greater]),
            ("<", &[Less]),
            ("=", &[Equal]),
            ("", &[Equal]),
        ];
        let bound = |part: &str| {
            let (sign, allowed) = OPERATORS.iter().find(|(sign, _)| part.starts_with(sign))?;
            Some((*allowed, Version::parse(&part[sign.len()..])?))
        };
        text.split(',').map(|part| bound(part.trim())).collect::<Option<_>>().map(Self)
    }

    pub fn contains(&self, version: &Version) -> bool {
        self.0.iter().all(|(allowed, bound)| {
            allowed.contains(&version.numbers[..bound.written].cmp(&bound.numbers[..bound.written]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(text: &str) -> Version {
        Version::parse(text).unwrap()
    }

    #[test]
    fn a_short_bound_stands_for_its_whole_stream() {
        for (range, text, inside) in [
            ("4.6", "4.6.31", true),
            ("4.1", "4.10.0", false),
            ("<=4.6", "4.6.9", true),
            (">4.6", "4.6.9", false),
            (">=4.5, <4.7", "4.7.0-rc.1", false),
            (">=4.5, <4.7", "v4.5.0-0.nightly-2020-06-15-093241", true),
            ("4.6.z", "4.6.2", true),
        ] {
            assert_eq!(
                VersionRange::parse(range).unwrap().contains(&version(text)),
                inside,
                "{range} {text}"
            );
        }
        assert!(VersionRange::parse(">=four").is_none());
    }

    #[test]
    fn each_stream_has_its_own_fix() {
        let fixes = [version("4.7.3"), version("4.9.0")];
        for (text, fixed) in
            [("4.6.9", false), ("4.7.3", true), ("4.8.1", false), ("4.9.0-rc.1", false), ("5.0.0-ec.1", true)]
        {
            assert_eq!(version(text).has_fix(&fixes), fixed, "{text}");
        }
    }
}
