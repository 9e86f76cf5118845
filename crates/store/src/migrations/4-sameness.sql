-- The new columns and tables are filled from the stored reports in the same transaction.

ALTER TABLE runs ADD COLUMN project TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN workflow TEXT NOT NULL DEFAULT '';
-- The same for the legs of one attempt of a job.
ALTER TABLE runs ADD COLUMN attempt TEXT NOT NULL DEFAULT '';
-- How many tests its results files have, and whether one of its failures is a test's.
ALTER TABLE runs ADD COLUMN tests INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN has_failed_test INTEGER NOT NULL DEFAULT 0;
-- In seconds.
ALTER TABLE runs ADD COLUMN duration INTEGER;

DROP INDEX runs_by_branch;
DROP INDEX passes_by_commit;
DROP INDEX failures_by_commit;
ALTER TABLE runs DROP COLUMN passed_on_rerun;
CREATE INDEX runs_by_attempt ON runs (attempt);
CREATE INDEX runs_by_project ON runs (project, time, id);
CREATE INDEX runs_by_branch ON runs (branch, time, id);
CREATE INDEX runs_by_job_on_branch ON runs (branch, job, workflow, project, time, id) WHERE change IS NULL;
CREATE INDEX runs_by_commit ON runs (commit_id, job, workflow, project, time, id) WHERE commit_id IS NOT NULL;
CREATE INDEX runs_by_change ON runs (change, time, id) WHERE change IS NOT NULL;
CREATE INDEX changes_by_branch ON runs (branch, time, id) WHERE change IS NOT NULL;

DROP TABLE run_failures;
CREATE TABLE run_failures (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    is_explained BOOLEAN NOT NULL,
    is_guess BOOLEAN NOT NULL,
    test TEXT,
    test_id TEXT,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    text TEXT NOT NULL,
    owners TEXT NOT NULL, -- a JSON list
    PRIMARY KEY (run, position)
);

-- The marks of each hour, of each day and of all time, added up. See ledger.rs.
DROP TABLE totals;
CREATE TABLE totals (
    topic INTEGER NOT NULL,
    span INTEGER NOT NULL,
    branch TEXT NOT NULL, -- empty in the totals of all runs, which count a branch's runs too
    start INTEGER NOT NULL,
    name TEXT NOT NULL,
    project TEXT NOT NULL,
    workflow TEXT NOT NULL,
    job TEXT NOT NULL,
    verdict TEXT NOT NULL,
    runs INTEGER NOT NULL,
    times INTEGER NOT NULL,
    first_time INTEGER NOT NULL,
    last_time INTEGER NOT NULL,
    PRIMARY KEY (topic, span, branch, start, name, project, workflow, job, verdict)
) WITHOUT ROWID;
CREATE INDEX totals_by_name ON totals (name, topic, span, branch, start);

-- What `history label` wrote. Those of version 3 are moved here from `signatures`.
CREATE TABLE labels (
    id TEXT PRIMARY KEY,
    yaml TEXT NOT NULL
);
CREATE TABLE labelled (
    fingerprint TEXT NOT NULL,
    label TEXT NOT NULL REFERENCES labels ON DELETE CASCADE,
    PRIMARY KEY (fingerprint, label)
);

-- What became of the fingerprints of earlier releases, which people have in bugs and bookmarks.
CREATE TABLE old_fingerprints (
    old_name TEXT NOT NULL,
    new_name TEXT NOT NULL,
    failures INTEGER NOT NULL,
    PRIMARY KEY (old_name, new_name)
);

-- One row while bugs are ranked by meaning.
CREATE TABLE vector_model (
    name TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    revision INTEGER NOT NULL
);
CREATE TABLE bug_vectors (
    bug INTEGER PRIMARY KEY REFERENCES bugs ON DELETE CASCADE,
    vector BYTEA NOT NULL -- a signed byte for each dimension
);

-- One row, once it is measured: from which confidence on a scan lists a bug, and how many bugs there were.
CREATE TABLE listing_threshold (
    confidence DOUBLE PRECISION NOT NULL,
    bugs INTEGER NOT NULL
);

-- Messages that no webhook has taken yet, in their order.
CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    topic TEXT NOT NULL,
    json TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    due INTEGER NOT NULL
);
-- What the notices have said of each subject, so that they say it once.
CREATE TABLE told (
    subject TEXT PRIMARY KEY,
    state TEXT NOT NULL
);

-- Browsers' sign-ins that were ended early, each by the microsecond at which it would have expired.
CREATE TABLE sign_outs (
    expiry INTEGER PRIMARY KEY
);
