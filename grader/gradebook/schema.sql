-- Format 1. Times are ISO 8601 text, digests are SHA-256 in hex, and "JSON" marks text that holds JSON.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE assignments (
    assignment TEXT PRIMARY KEY,
    stamp TEXT,  -- digest of the course and the secret that the key was made from
    max_score REAL,
    simulated INTEGER NOT NULL DEFAULT 0,
    policy TEXT NOT NULL DEFAULT '{}',  -- JSON
    skipped TEXT NOT NULL DEFAULT '[]'  -- JSON
);

CREATE TABLE keys (assignment TEXT PRIMARY KEY, key TEXT NOT NULL);  -- JSON

CREATE TABLE students (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    name TEXT NOT NULL,
    aliases TEXT NOT NULL,  -- JSON
    attempt INTEGER,  -- the one that counts; NULL while nothing was handed in
    limits TEXT NOT NULL DEFAULT '{}',  -- JSON: those that were set by a flag
    PRIMARY KEY (assignment, student)
);

CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB NOT NULL);

CREATE TABLE attempts (
    attempt INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    digest TEXT NOT NULL,
    source TEXT NOT NULL,
    submitted_at TEXT,  -- without an offset where the download names no time zone
    flagged_late INTEGER NOT NULL,
    git_commit TEXT NOT NULL,
    notebook TEXT,  -- files.digest
    files TEXT NOT NULL,  -- JSON: files.digest by path
    problem TEXT NOT NULL,  -- why there is no notebook
    fault INTEGER NOT NULL,  -- whether that problem is not the student's
    received_at TEXT NOT NULL
);
CREATE INDEX attempts_by_student ON attempts (assignment, student);

CREATE TABLE runs (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    digest TEXT NOT NULL,  -- attempts.digest
    plan TEXT NOT NULL,  -- digest of the cases, data and limits
    conditions TEXT NOT NULL,  -- digest of the confinement and the installed packages
    run TEXT NOT NULL,  -- JSON
    PRIMARY KEY (assignment, student, digest)
);

CREATE TABLE results (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    digest TEXT NOT NULL,
    stamp TEXT NOT NULL,
    plan TEXT NOT NULL,
    conditions TEXT NOT NULL,
    status TEXT NOT NULL,
    message TEXT NOT NULL,
    notes TEXT NOT NULL,  -- JSON
    judged_at TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);

-- As the judge gave them: marks, overrides and penalties are applied on reading.
CREATE TABLE verdicts (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    exercise TEXT NOT NULL,
    position INTEGER NOT NULL,
    status TEXT NOT NULL,
    score REAL,
    fingerprint TEXT NOT NULL,
    verdict TEXT NOT NULL,  -- JSON, without the example
    example TEXT,  -- JSON
    PRIMARY KEY (assignment, student, exercise)
);
CREATE INDEX verdicts_by_exercise ON verdicts (assignment, exercise, fingerprint, student, status, score);

CREATE TABLE rubric (
    item INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL,
    exercise TEXT NOT NULL,
    text TEXT NOT NULL,
    points REAL NOT NULL,
    key_text TEXT,  -- the criterion in the solutions file that it began as
    key_points REAL
);

CREATE TABLE marks (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    exercise TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the attempt that was marked
    fingerprint TEXT NOT NULL,  -- of the answer that was marked
    out_of REAL NOT NULL,
    items TEXT NOT NULL,  -- JSON: a list of rubric.item
    points REAL,  -- typed by the marker, in place of the items' sum
    comment TEXT NOT NULL,
    PRIMARY KEY (assignment, student, exercise)
);
CREATE INDEX marks_by_exercise ON marks (assignment, exercise, fingerprint);

CREATE TABLE overrides (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    digest TEXT,  -- of the attempt that counted then
    score REAL NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);

CREATE TABLE extensions (
    assignment TEXT NOT NULL,
    who TEXT NOT NULL,  -- an id, or as typed for someone who has handed nothing in yet
    extension TEXT NOT NULL,  -- JSON
    PRIMARY KEY (assignment, who)
);

CREATE TABLE pages (
    assignment TEXT NOT NULL,
    name TEXT NOT NULL,  -- of a file under feedback/
    stamp TEXT NOT NULL,  -- digest of what it was last written from
    PRIMARY KEY (assignment, name)
);

CREATE TABLE history (
    event INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    at TEXT NOT NULL,
    before REAL,
    after REAL,
    why TEXT NOT NULL
);
CREATE INDEX history_by_student ON history (assignment, student);
