//! What the shape of a run's link or branch tells.

use crate::text::regex;

/// The project of a run, such as `acme/shop`.
pub fn project(url: &str) -> Option<String> {
    let path = url.split_once("://")?.1.split_once('/')?.1;
    let forms = regex!(
        r"(?x)^(?:
            ([^/]+/[^/]+)/actions/runs/\d        # GitHub
          | (.+?)/-/(?:jobs|pipelines)/\d        # GitLab
          | ([^/]+/[^/]+)/builds/\d+(?:$|[\#/])  # Buildkite
          | (.+?)/_build/results                 # Azure Pipelines
        )"
    );
    if let Some(found) = forms.captures(path) {
        return found.iter().skip(1).flatten().next().map(|name| name.as_str().replace("%20", " "));
    }
    if let Some(found) = regex!(r"/pr-logs/pull/([^/_]+)_([^/]+)/\d+/").captures(path) {
        return Some(format!("{}/{}", &found[1], &found[2]));
    }
    jenkins_folder(path)
}

/// Jenkins has `job/acme/job/shop/job/main/12`. All names but the last are a multibranch project or a folder.
fn jenkins_folder(path: &str) -> Option<String> {
    let jobs = regex!(r"(?:^|/)job/(.+)/job/[^/]+/(?:[^/]+=[^/]+/)?\d+/?$").captures(path)?;
    Some(jobs[1].replace("/job/", "/").replace("%20", " "))
}

/// The link of an issue in the run's project, on GitHub or GitLab.
pub fn issue(url: &str, number: &str) -> Option<String> {
    let github = url.split_once("/actions/runs/").map(|(project, _)| format!("{project}/issues/{number}"));
    github.or_else(|| Some(format!("{}/-/issues/{number}", url.split_once("/-/")?.0)))
}

/// Whether it names one attempt of one job: on GitHub, GitLab, Jenkins or Prow.
pub fn names_one_job(url: &str) -> bool {
    regex!(r"/runs/\d+/job/\d+$|/-/jobs/\d+$|/job/.+/\d+$|(?:^gs://|/view/gc?s/).+/\d+$").is_match(url)
}

/// The page that shows what changed between two commits, if the run is on GitHub or GitLab.
pub fn comparison(url: &str, from: &str, to: &str) -> Option<String> {
    let is_commit = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let found =
        regex!(r"^(https?://.+?)/actions/runs/\d|^(https?://.+?/-)/(?:jobs|pipelines)/\d").captures(url)?;
    let repository = found.get(1).or(found.get(2))?.as_str();
    (is_commit(from) && is_commit(to) && from != to).then(|| format!("{repository}/compare/{from}...{to}"))
}

/// The branch `gh-readonly-queue/main/pr-12-0a1b2c` tests pull request 12 for `main`.
pub fn merge_queue_entry(branch: &str) -> Option<(&str, &str)> {
    let (base, rest) = branch.strip_prefix("gh-readonly-queue/")?.rsplit_once("/pr-")?;
    Some((base, rest.split_once('-')?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_s_link_tells_its_project() {
        for (path, wanted) in [
            ("acme/shop/actions/runs/7/job/9", Some("acme/shop")),
            ("acme/web/shop/-/jobs/9", Some("acme/web/shop")),
            ("acme/shop/builds/12#a1", Some("acme/shop")),
            ("acme/My%20Shop/_build/results?buildId=5", Some("acme/My Shop")),
            ("view/gs/logs/pr-logs/pull/acme_shop/7/e2e/12", Some("acme/shop")),
            ("ci/job/acme/job/shop/job/PR-7/12/", Some("acme/shop")),
            ("job/nightly/12/", None),
            ("unit/12", None),
        ] {
            assert_eq!(project(&format!("https://ci.example.com/{path}")).as_deref(), wanted, "{path}");
        }
    }

    #[test]
    fn two_commits_are_compared_on_the_run_s_service() {
        for (path, wanted) in
            [("a/b/actions/runs/7", "a/b/compare/c1...c2"), ("a/b/-/jobs/7", "a/b/-/compare/c1...c2")]
        {
            let on_host = |path| format!("https://git.example.com/{path}");
            assert_eq!(comparison(&on_host(path), "c1", "c2"), Some(on_host(wanted)));
        }
    }
}
