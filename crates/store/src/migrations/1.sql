-- Ids of samples and findings are hashes, kept as 16 hexadecimal digits. A `build` is an engine's build id.

CREATE TABLE engines (
    name TEXT PRIMARY KEY,
    registration TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE presets (
    name TEXT PRIMARY KEY,
    configuration TEXT NOT NULL
) STRICT;

CREATE TABLE keys (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    user TEXT NOT NULL,
    name TEXT NOT NULL,
    access TEXT NOT NULL, -- JSON
    issued_by INTEGER REFERENCES keys,
    created INTEGER NOT NULL DEFAULT (unixepoch()),
    revoked INTEGER
) STRICT;

CREATE TABLE activity (
    time INTEGER NOT NULL,
    user TEXT NOT NULL,
    key INTEGER REFERENCES keys,
    operation TEXT NOT NULL,
    campaign TEXT,
    capability TEXT NOT NULL,
    request TEXT -- JSON
) STRICT;

CREATE TABLE campaigns (
    name TEXT PRIMARY KEY,
    -- What it last ran on.
    engine TEXT,
    build TEXT,
    runs INTEGER NOT NULL DEFAULT 0,
    -- How often the steering of its samples has been changed.
    changes INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE revisions (
    campaign TEXT NOT NULL REFERENCES campaigns,
    number INTEGER NOT NULL,
    configuration TEXT NOT NULL,
    note TEXT NOT NULL,
    -- The revision that undoing this one returns to. 0 is the default configuration.
    undoes_to INTEGER,
    created INTEGER NOT NULL DEFAULT (unixepoch()),
    PRIMARY KEY (campaign, number)
) STRICT;

-- What the research loop did.
CREATE TABLE journal (
    campaign TEXT NOT NULL REFERENCES campaigns,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL, -- JSON
    PRIMARY KEY (campaign, number)
) STRICT;

CREATE TABLE preludes (
    hash BLOB PRIMARY KEY,
    source TEXT NOT NULL
) STRICT;

CREATE TABLE samples (
    -- Only ever grows, so a running campaign can ask what has arrived.
    arrival INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign TEXT NOT NULL REFERENCES campaigns,
    id TEXT NOT NULL,
    origin TEXT NOT NULL,
    -- NULL while it is in the active corpus.
    superseded_by TEXT,
    parent TEXT,
    seed INTEGER,
    imported_from TEXT,
    prelude BLOB REFERENCES preludes,
    flags TEXT NOT NULL, -- JSON
    mutations TEXT NOT NULL, -- JSON
    source TEXT NOT NULL,
    UNIQUE (campaign, id)
) STRICT;

-- The next four stand apart from `samples`, so that neither a search nor a change has to touch every source.

CREATE TABLE steering (
    arrival INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    priority TEXT NOT NULL,
    share REAL NOT NULL DEFAULT 0,
    -- The campaign's count of changes when this row last changed.
    changed INTEGER NOT NULL DEFAULT 0,
    plan TEXT -- JSON
) STRICT;

CREATE TABLE tags (
    arrival INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (arrival, tag)
) STRICT, WITHOUT ROWID;

-- A sample that parses has a summary and a tree.
CREATE TABLE summaries (
    arrival INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    summary BLOB NOT NULL
) STRICT;

CREATE TABLE trees (
    arrival INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    tree BLOB NOT NULL
) STRICT;

CREATE TABLE measurements (
    campaign TEXT NOT NULL REFERENCES campaigns,
    sample TEXT NOT NULL,
    build TEXT NOT NULL,
    ending TEXT NOT NULL,
    nanoseconds INTEGER NOT NULL,
    gained BLOB NOT NULL, -- a Roaring bitmap of edges
    PRIMARY KEY (campaign, sample, build)
) STRICT;

CREATE INDEX crashes ON measurements (campaign, sample) WHERE ending = 'crashed';

CREATE TABLE findings (
    campaign TEXT NOT NULL REFERENCES campaigns,
    id TEXT NOT NULL,
    -- Several processes change these four, so they override what `finding` says.
    count INTEGER NOT NULL,
    known INTEGER NOT NULL,
    status TEXT NOT NULL,
    parent TEXT,
    -- What its reproducer ran on.
    engine TEXT NOT NULL,
    build TEXT NOT NULL,
    notes TEXT NOT NULL DEFAULT '[]', -- JSON
    rechecks TEXT NOT NULL DEFAULT '[]', -- JSON
    finding TEXT NOT NULL, -- JSON
    UNIQUE (campaign, id)
) STRICT;

CREATE TABLE history (
    campaign TEXT NOT NULL REFERENCES campaigns,
    build TEXT NOT NULL,
    -- Of fuzzing this build, over all runs.
    milliseconds INTEGER NOT NULL,
    edges INTEGER NOT NULL,
    PRIMARY KEY (campaign, build, milliseconds)
) STRICT, WITHOUT ROWID;
