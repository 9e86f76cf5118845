//! The one name of a test, however its runner and its results file spell it.

use std::fmt;

use crate::text::regex;

/// Its file or class, its name, its parameters and its variant.
///
/// | Log | Results file: class, name | Id |
/// |---|---|---|
/// | `tests/test_cart.py::test_total[a]` | `tests.test_cart`, `test_total[a]` | `tests.test_cart.test_total[a]` |
/// | `total(shop.CartTest)` | `shop.CartTest`, `total()` | `shop.CartTest.total` |
/// | `[webkit] › e2e/cart.spec.ts:9:5 › pays` | `cart.spec.ts`, `pays` | `cart.spec.ts.pays [webkit]` |
#[derive(Clone, Debug, PartialEq)]
pub struct TestId {
    path: String,
    /// Here every character counts: `test_parse[1]` is not `test_parse[-1]`.
    parameters: String,
    /// Such as a browser.
    variant: Option<String>,
}

impl TestId {
    /// `suite` is its class, package or file, and may be empty. `name` may repeat it.
    pub fn new(suite: &str, name: &str) -> Self {
        let (name_variant, name) = without_variant(name.trim());
        let (suite_variant, suite) = without_variant(suite.trim());
        let (suite, name) = match regex!(r"^(\S+\.[cm]?[jt]sx?)(?::\d+:\d+)? [›>] (.+)").captures(name) {
            Some(found) => {
                (found.get(1).map_or("", |file| file.as_str()), &name[name.len() - found[2].len()..])
            }
            None => (suite, name),
        };
        let name = name.replace("()", "");
        let parameters = regex!(r"\w(\[.*\]|\(.*\))$").captures(&name).and_then(|found| found.get(1));
        let (name, parameters) = name.split_at(parameters.map_or(name.len(), |own| own.start()));
        let suite = plain(without_folders(suite));
        let name = plain(name);
        let suite_parts = Vec::from_iter(parts(&suite));
        let name_parts = Vec::from_iter(parts(&name));
        let is_in_name = name_parts.starts_with(&suite_parts) || name_parts.ends_with(&suite_parts);
        Self {
            path: if is_in_name { name } else { format!("{suite}.{name}") },
            parameters: parameters.to_owned(),
            variant: name_variant.or(suite_variant).map(str::to_owned),
        }
    }

    /// Whether the two may be one test within one run, where a runner may leave out the start of a name.
    pub fn may_be(&self, other: &Self) -> bool {
        let mut ends = parts(&self.path).rev().zip(parts(&other.path).rev()).peekable();
        self.parameters == other.parameters
            && self.variant.as_ref().zip(other.variant.as_ref()).is_none_or(|(one, other)| one == other)
            && ends.peek().is_some()
            && ends.all(|(one, other)| one == other)
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.path, self.parameters)?;
        self.variant.iter().try_for_each(|variant| write!(formatter, " [{variant}]"))
    }
}

fn without_variant(written: &str) -> (Option<&str>, &str) {
    match written.strip_prefix('[').and_then(|rest| rest.split_once("] › ")) {
        Some((variant, rest)) => (Some(variant), rest),
        None => (None, written),
    }
}

/// Jest's results name a file only in a trace, where its folders are those of the workspace. A file such as
/// `cart/index.test.js` has its name from its folder, and keeps that.
fn without_folders(suite: &str) -> &str {
    let file = regex!(
        r"(?x)(
            [^/\\\ ]+ [/\\] (?:(?:__tests__|tests?)[/\\])? (?:index|main|page|route|utils?|helpers?|test|spec) (?:\.[^/\\\ ]+)? \.[cm]?[jt]sx?
          | [^/\\\ ]+ \.[cm]?[jt]sx?
        )(?::\d+:\d+)?$"
    );
    file.captures(suite).and_then(|found| found.get(1)).map_or(suite, |file| file.as_str())
}

/// With a dot between the parts of a path, and a space between those of a title.
fn plain(written: &str) -> String {
    let dotted = regex!(r"(?:\.(?:py|rb))?(?:::|$)|[/\\#]").replace_all(written, ".");
    let words = dotted.trim_matches(['.', '/']).split_whitespace().filter(|word| !["›", ">"].contains(word));
    words.collect::<Vec<_>>().join(" ")
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['.', ' ']).filter(|part| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_and_a_results_file_give_one_id() {
        for ([suite, logged], [class, name], wanted) in [
            (
                ["", "tests/test_a.py::TestB::test_c[x/y]"],
                ["tests.test_a.TestB", "test_c[x/y]"],
                "tests.test_a.TestB.test_c[x/y]",
            ),
            (["", "shop.CartTest.total"], ["shop.CartTest", "total()"], "shop.CartTest.total"),
            (["", "Shop.CartTests.Adds"], ["Shop.CartTests", "Shop.CartTests.Adds"], "Shop.CartTests.Adds"),
            (["", r"Tests\CartTest::testAdds"], ["Tests.CartTest", "testAdds"], "Tests.CartTest.testAdds"),
            (["shop/cart", "TestAdds/two"], ["shop/cart", "TestAdds/two"], "shop.cart.TestAdds.two"),
            (["spec/cart_spec.rb", "Cart adds"], ["spec.cart_spec", "Cart adds"], "spec.cart_spec.Cart adds"),
            (["", "src/a.test.ts > cart > adds"], ["src/a.test.ts", "cart > adds"], "a.test.ts.cart adds"),
            (["web/a.test.js", "cart › adds"], ["/ci/web/a.test.js", "cart adds"], "a.test.js.cart adds"),
            (
                ["src/cart/index.test.js", "adds"],
                ["/ci/src/cart/index.test.js", "adds"],
                "cart.index.test.js.adds",
            ),
            (
                ["", "[webkit] › a.spec.ts:9:5 › pays"],
                ["[webkit] › a.spec.ts", "pays"],
                "a.spec.ts.pays [webkit]",
            ),
        ] {
            assert_eq!(
                [TestId::new(suite, logged), TestId::new(class, name)].map(|id| id.to_string()),
                [wanted; 2]
            );
        }
    }

    #[test]
    fn within_a_run_a_name_may_lack_its_start() {
        for (one, other, may_be) in [
            ("tests/test_cart.py::TestCart::test_total[a-1]", "TestCart.test_total[a-1]", true),
            ("cart › adds tax", "cart adds tax", true),
            ("CartTest > total()", "shop.CartTest total", true),
            ("a.py::test_total", "b.py::test_total", false),
            ("TestCart", "TestCart/empty", false),
            ("test_parse[1]", "test_parse[-1]", false),
            ("test_parse[a.b]", "test_parse[a/b]", false),
            ("TestParse/a", "TestParse/A", false),
            ("cart adds 1", "cart adds -1", false),
            ("[webkit] › a.spec.ts:9:5 › pays", "[firefox] › a.spec.ts:9:5 › pays", false),
        ] {
            assert_eq!(TestId::new("", one).may_be(&TestId::new("", other)), may_be, "{one}");
        }
    }
}
