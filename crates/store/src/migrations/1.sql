-- Ids of samples and findings are hashes, kept as 16 hexadecimal digits. A `build` is an engine's build id.

CREATE TABLE engines (
    name TEXT PRIMARY KEY,
    registration TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE presets (
    name TEXT PRIMARY KEY,
    configuration TEXT NOT NULL,
    saved_by INTEGER REFERENCES keys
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

CREATE INDEX activity_by_key ON activity (key);

CREATE TABLE campaigns (
    name TEXT PRIMARY KEY,
    created INTEGER NOT NULL DEFAULT (unixepoch()),
    -- How it is run, unless a call says otherwise.
    engine TEXT,
    jobs INTEGER,
    oracles TEXT, -- JSON
    second_engine TEXT,
    -- The last sample that the second engine has run.
    second_arrival INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    -- A server is to run it.
    wanted INTEGER NOT NULL DEFAULT 0,
    -- Of its present or last run.
    build TEXT,
    run_jobs INTEGER NOT NULL DEFAULT 0,
    failure TEXT,
    -- The builds whose measurements are kept, the latest first.
    builds TEXT NOT NULL DEFAULT '[]', -- JSON
    -- Of all runs.
    figures TEXT, -- JSON
    yields TEXT NOT NULL DEFAULT '{}', -- JSON
    goal TEXT NOT NULL DEFAULT '',
    goal_version INTEGER NOT NULL DEFAULT 0,
    targets_version INTEGER NOT NULL DEFAULT 0,
    runs INTEGER NOT NULL DEFAULT 0,
    -- How many of its samples are active. Triggers keep it so.
    corpus INTEGER NOT NULL DEFAULT 0,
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
    -- NULL while it is in the active corpus. Its own id once it has left without a smaller form.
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

CREATE INDEX samples_by_parent ON samples (campaign, parent);

-- The next four stand apart from `samples`, so that neither a search nor a change has to touch every source.

CREATE TABLE steering (
    arrival INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    priority TEXT NOT NULL,
    share REAL NOT NULL DEFAULT 0,
    -- The campaign's count of changes when this row last changed.
    changed INTEGER NOT NULL DEFAULT 0,
    plan TEXT -- JSON
) STRICT;

CREATE INDEX steering_by_change ON steering (changed) WHERE changed > 0;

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
    edges INTEGER NOT NULL, -- how many were gained
    gained BLOB NOT NULL, -- a Roaring bitmap of edges
    PRIMARY KEY (campaign, sample, build)
) STRICT;

CREATE INDEX measurements_by_build ON measurements (campaign, build);
CREATE INDEX crashes ON measurements (campaign, sample) WHERE ending = 'crashed';

-- The active samples, as measured on the build that their campaign last ran on. Triggers keep it so. Each of its
-- indexes holds all that a filter can ask, so a page never looks a row up.
CREATE TABLE listing (
    campaign TEXT NOT NULL,
    arrival INTEGER NOT NULL,
    id TEXT NOT NULL,
    origin TEXT NOT NULL,
    size INTEGER NOT NULL,
    priority TEXT NOT NULL,
    has_plan INTEGER NOT NULL,
    ending TEXT,
    edges INTEGER,
    tags TEXT, -- separated by spaces
    PRIMARY KEY (campaign, arrival)
) STRICT, WITHOUT ROWID;

CREATE INDEX listing_by_size ON listing (campaign, size, arrival, origin, priority, has_plan, ending, tags);
CREATE INDEX listing_by_edges ON listing (campaign, edges, arrival, origin, priority, has_plan, ending, tags);

CREATE VIEW listable AS
SELECT samples.campaign, arrival, id, origin, octet_length(source), priority, plan IS NOT NULL, ending, edges,
       (SELECT group_concat(tag, ' ') FROM tags WHERE tags.arrival = samples.arrival) AS tags
FROM samples JOIN steering USING (arrival) JOIN campaigns ON name = samples.campaign
LEFT JOIN measurements ON measurements.campaign = name AND sample = id AND measurements.build = campaigns.build
WHERE superseded_by IS NULL;

CREATE TRIGGER count_added AFTER INSERT ON samples WHEN NEW.superseded_by IS NULL BEGIN
    UPDATE campaigns SET corpus = corpus + 1 WHERE name = NEW.campaign;
END;

CREATE TRIGGER count_superseded AFTER UPDATE OF superseded_by ON samples BEGIN
    UPDATE campaigns SET corpus = corpus + (NEW.superseded_by IS NULL) - (OLD.superseded_by IS NULL)
    WHERE name = NEW.campaign;
END;

CREATE TRIGGER list_added AFTER INSERT ON steering BEGIN
    REPLACE INTO listing SELECT * FROM listable WHERE arrival = NEW.arrival;
END;

CREATE TRIGGER list_steered AFTER UPDATE OF priority, plan ON steering BEGIN
    REPLACE INTO listing SELECT * FROM listable WHERE arrival = NEW.arrival;
END;

CREATE TRIGGER list_tagged AFTER INSERT ON tags BEGIN
    UPDATE listing SET tags = (SELECT tags FROM listable WHERE arrival = NEW.arrival)
    WHERE campaign = (SELECT campaign FROM samples WHERE arrival = NEW.arrival) AND arrival = NEW.arrival;
END;

CREATE TRIGGER list_untagged AFTER DELETE ON tags BEGIN
    REPLACE INTO listing SELECT * FROM listable WHERE arrival = OLD.arrival;
END;

CREATE TRIGGER list_superseded AFTER UPDATE OF superseded_by ON samples BEGIN
    DELETE FROM listing WHERE campaign = NEW.campaign AND arrival = NEW.arrival;
    INSERT INTO listing SELECT * FROM listable WHERE arrival = NEW.arrival;
END;

CREATE TRIGGER list_measured AFTER INSERT ON measurements BEGIN
    REPLACE INTO listing SELECT * FROM listable WHERE campaign = NEW.campaign AND id = NEW.sample;
END;

CREATE TRIGGER list_rebuilt AFTER UPDATE OF build ON campaigns WHEN OLD.build IS NOT NEW.build BEGIN
    REPLACE INTO listing SELECT * FROM listable WHERE campaign = NEW.name;
END;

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
    found INTEGER NOT NULL DEFAULT (unixepoch()),
    -- The last build of that engine on which it was rechecked unasked.
    rechecked TEXT,
    -- The owner's command has been started for it.
    announced INTEGER NOT NULL DEFAULT 0,
    -- What a list shows of `finding`, which can be large.
    outline TEXT NOT NULL, -- JSON
    notes TEXT NOT NULL DEFAULT '[]', -- JSON
    rechecks TEXT NOT NULL DEFAULT '[]', -- JSON
    finding TEXT NOT NULL, -- JSON
    UNIQUE (campaign, id)
) STRICT;

CREATE INDEX unannounced ON findings (campaign) WHERE NOT announced AND status = 'new' AND parent IS NULL;

-- The samples that are themselves the original of a finding, in any campaign.
CREATE TABLE reproducers (
    sample TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE history (
    campaign TEXT NOT NULL REFERENCES campaigns,
    -- Of fuzzing, over all runs.
    seconds REAL NOT NULL,
    figures TEXT NOT NULL, -- JSON
    PRIMARY KEY (campaign, seconds)
) STRICT, WITHOUT ROWID;

CREATE TABLE targets (
    campaign TEXT NOT NULL REFERENCES campaigns,
    name TEXT NOT NULL,
    reached INTEGER NOT NULL,
    edges INTEGER NOT NULL,
    -- NULL where the name is a region.
    patch TEXT,
    UNIQUE (campaign, name)
) STRICT;

CREATE TABLE notes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign TEXT NOT NULL REFERENCES campaigns,
    author TEXT NOT NULL,
    written INTEGER NOT NULL DEFAULT (unixepoch()),
    text TEXT NOT NULL
) STRICT;

CREATE INDEX notes_by_campaign ON notes (campaign);

CREATE TABLE watches (
    campaign TEXT NOT NULL REFERENCES campaigns,
    -- NULL for new samples of any origin.
    parent TEXT,
    until INTEGER NOT NULL
) STRICT;

CREATE TABLE steps (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign TEXT NOT NULL REFERENCES campaigns,
    parent TEXT,
    step TEXT NOT NULL -- JSON
) STRICT;

CREATE INDEX steps_by_campaign ON steps (campaign);

CREATE TABLE experiments (
    campaign TEXT NOT NULL REFERENCES campaigns,
    number INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    record TEXT NOT NULL, -- JSON
    PRIMARY KEY (campaign, number)
) STRICT;

CREATE TABLE proposals (
    campaign TEXT NOT NULL REFERENCES campaigns,
    number INTEGER NOT NULL,
    state TEXT NOT NULL,
    motion TEXT NOT NULL, -- JSON
    decision TEXT, -- JSON
    content TEXT NOT NULL, -- JSON
    PRIMARY KEY (campaign, number)
) STRICT;

CREATE TABLE tool_calls (
    id INTEGER PRIMARY KEY,
    time INTEGER NOT NULL DEFAULT (unixepoch()),
    key INTEGER NOT NULL REFERENCES keys,
    -- As the agent wrote it, so there may be no such campaign.
    campaign TEXT,
    proposal INTEGER,
    call TEXT NOT NULL -- JSON
) STRICT;

CREATE INDEX tool_calls_by_key ON tool_calls (key);

CREATE TABLE workers (
    campaign TEXT NOT NULL REFERENCES campaigns,
    session TEXT NOT NULL,
    name TEXT NOT NULL,
    joined INTEGER NOT NULL DEFAULT (unixepoch()),
    seen INTEGER NOT NULL DEFAULT (unixepoch()),
    status TEXT NOT NULL, -- JSON
    PRIMARY KEY (campaign, session)
) STRICT, WITHOUT ROWID;

CREATE INDEX workers_by_name ON workers (campaign, name, joined);

-- The last batch that is stored of each run of a worker. It is written together with what the batch brought.
CREATE TABLE deliveries (
    campaign TEXT NOT NULL REFERENCES campaigns,
    session TEXT NOT NULL,
    number INTEGER NOT NULL,
    stored INTEGER NOT NULL DEFAULT (unixepoch()),
    PRIMARY KEY (campaign, session)
) STRICT, WITHOUT ROWID;

-- The builds that workers were ever asked to fuzz.
CREATE TABLE assigned_builds (
    campaign TEXT NOT NULL REFERENCES campaigns,
    build TEXT NOT NULL,
    PRIMARY KEY (campaign, build)
) STRICT, WITHOUT ROWID;
