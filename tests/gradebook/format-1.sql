-- A gradebook of two simulated students, as format 1 stores it. Later releases must read it as it is.
PRAGMA application_id = 1380414052;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE assignments (
    assignment TEXT PRIMARY KEY,
    stamp TEXT,  -- digest of the course and the secret that the key was made from
    max_score REAL,
    simulated INTEGER NOT NULL DEFAULT 0,
    policy TEXT NOT NULL DEFAULT '{}',  -- JSON
    skipped TEXT NOT NULL DEFAULT '[]'  -- JSON
);
INSERT INTO "assignments" VALUES('tiny','5b15ee3f4374d17f0152fb4947f91817e2677cd55c55f0e265f1f0eedf27123c',5.0,1,'{"due":"2026-10-05T23:59:59+01:00","timezone":"Europe/London","penalty":0.1,"per":"day","most":1.0,"grace_minutes":0.0}','[]');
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
INSERT INTO "attempts" VALUES(1,'tiny','simulated-1','f7d91a0008b880a454fbf53d4c96976b270795c5f5484e0b8c5b25e3dd2070f3','inbox/Tiny_simulated-1_attempt_2026-10-07-09-00-00_tiny.ipynb','2026-10-07T09:00:00',0,'','d0c7637bbf1b4f83a8e442f8bc5c1d4ca7c5299834e7ffe53ce1a8df5f08f770','{}','',0,'2027-01-03T02:26:33.819444+00:00');
INSERT INTO "attempts" VALUES(2,'tiny','simulated-2','10e354e6403408e9b719f15dc553faed20044e5bba7fe2f86fb448b43f59c53b','inbox/Tiny_simulated-2_attempt_2026-10-05-09-00-00_tiny.ipynb','2026-10-05T09:00:00',0,'','0e6cf087bee672696efe912be280e31498dededf19128067f3615744621824fa','{}','',0,'2027-01-03T02:26:33.819659+00:00');
CREATE TABLE extensions (
    assignment TEXT NOT NULL,
    who TEXT NOT NULL,  -- an id, or as typed for someone who has handed nothing in yet
    extension TEXT NOT NULL,  -- JSON
    PRIMARY KEY (assignment, who)
);
INSERT INTO "extensions" VALUES('tiny','simulated-1','{"until":null,"days":1.0}');
CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
INSERT INTO "files" VALUES('d0c7637bbf1b4f83a8e442f8bc5c1d4ca7c5299834e7ffe53ce1a8df5f08f770',X'7B0A202263656C6C73223A205B0A20207B0A2020202263656C6C5F74797065223A20226D61726B646F776E222C0A202020226964223A202263656C6C2D31222C0A202020226D65746164617461223A207B7D2C0A20202022736F75726365223A205B0A2020202022232054696E79220A2020205D0A20207D2C0A20207B0A2020202263656C6C5F74797065223A2022636F6465222C0A20202022657865637574696F6E5F636F756E74223A206E756C6C2C0A202020226964223A202263656C6C2D32222C0A202020226D65746164617461223A207B7D2C0A202020226F757470757473223A205B5D2C0A20202022736F75726365223A205B0A202020202264656620646F75626C652878293A5C6E222C0A20202020222020202072657475726E2078202A2078220A2020205D0A20207D2C0A20207B0A2020202263656C6C5F74797065223A2022636F6465222C0A20202022657865637574696F6E5F636F756E74223A206E756C6C2C0A202020226964223A202263656C6C2D33222C0A202020226D65746164617461223A207B7D2C0A202020226F757470757473223A205B5D2C0A20202022736F75726365223A205B0A2020202022646F75626C65283229220A2020205D0A20207D2C0A20207B0A2020202263656C6C5F74797065223A20226D61726B646F776E222C0A202020226964223A202263656C6C2D34222C0A202020226D65746164617461223A207B7D2C0A20202022736F75726365223A205B0A20202020225768617420646F65732074686520736C6F7065206D65616E3F220A2020205D0A20207D2C0A20207B0A2020202263656C6C5F74797065223A20226D61726B646F776E222C0A202020226964223A202263656C6C2D35222C0A202020226D65746164617461223A207B7D2C0A20202022736F75726365223A205B0A20202020222A2A416E7377657220286578706C61696E293A2A2A2049742072697365732E220A2020205D0A20207D0A205D2C0A20226D65746164617461223A207B0A2020226B65726E656C73706563223A207B0A20202022646973706C61795F6E616D65223A2022507974686F6E2033222C0A202020226C616E6775616765223A2022707974686F6E222C0A202020226E616D65223A2022707974686F6E33220A20207D2C0A2020226C616E67756167655F696E666F223A207B0A202020226E616D65223A2022707974686F6E220A20207D0A207D2C0A20226E62666F726D6174223A20342C0A20226E62666F726D61745F6D696E6F72223A20350A7D0A');
INSERT INTO "files" VALUES('0e6cf087bee672696efe912be280e31498dededf19128067f3615744621824fa',X'7B0A202263656C6C73223A205B0A20207B0A2020202263656C6C5F74797065223A20226D61726B646F776E222C0A202020226964223A202263656C6C2D31222C0A202020226D65746164617461223A207B7D2C0A20202022736F75726365223A205B0A2020202022232054696E79220A2020205D0A20207D2C0A20207B0A2020202263656C6C5F74797065223A2022636F6465222C0A20202022657865637574696F6E5F636F756E74223A206E756C6C2C0A202020226964223A202263656C6C2D32222C0A202020226D65746164617461223A207B7D2C0A202020226F757470757473223A205B5D2C0A20202022736F75726365223A205B0A202020202264656620646F75626C652878293A5C6E222C0A20202020222020202072657475726E2078202B20313030220A2020205D0A20207D2C0A20207B0A2020202263656C6C5F74797065223A2022636F6465222C0A20202022657865637574696F6E5F636F756E74223A206E756C6C2C0A202020226964223A202263656C6C2D33222C0A202020226D65746164617461223A207B7D2C0A202020226F757470757473223A205B5D2C0A20202022736F75726365223A205B0A2020202022646F75626C65283229220A2020205D0A20207D2C0A20207B0A2020202263656C6C5F74797065223A20226D61726B646F776E222C0A202020226964223A202263656C6C2D34222C0A202020226D65746164617461223A207B7D2C0A20202022736F75726365223A205B0A20202020225768617420646F65732074686520736C6F7065206D65616E3F220A2020205D0A20207D2C0A20207B0A2020202263656C6C5F74797065223A20226D61726B646F776E222C0A202020226964223A202263656C6C2D35222C0A202020226D65746164617461223A207B7D2C0A20202022736F75726365223A205B0A20202020222A2A416E7377657220286578706C61696E293A2A2A202A577269746520796F757220616E7377657220686572652E2A220A2020205D0A20207D0A205D2C0A20226D65746164617461223A207B0A2020226B65726E656C73706563223A207B0A20202022646973706C61795F6E616D65223A2022507974686F6E2033222C0A202020226C616E6775616765223A2022707974686F6E222C0A202020226E616D65223A2022707974686F6E33220A20207D2C0A2020226C616E67756167655F696E666F223A207B0A202020226E616D65223A2022707974686F6E220A20207D0A207D2C0A20226E62666F726D6174223A20342C0A20226E62666F726D61745F6D696E6F72223A20350A7D0A');
CREATE TABLE history (
    event INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    at TEXT NOT NULL,
    before REAL,
    after REAL,
    why TEXT NOT NULL
);
INSERT INTO "history" VALUES(1,'tiny','simulated-1','2027-01-03T02:26:37.025966+00:00',NULL,1.0,'graded inbox/Tiny_simulated-1_attempt_2026-10-07-09-00-00_tiny.ipynb');
INSERT INTO "history" VALUES(2,'tiny','simulated-2','2027-01-03T02:26:37.632104+00:00',NULL,0.0,'graded inbox/Tiny_simulated-2_attempt_2026-10-05-09-00-00_tiny.ipynb');
INSERT INTO "history" VALUES(3,'tiny','simulated-1','2027-01-03T02:26:37.750625+00:00',1.0,3.0,'explain was marked');
INSERT INTO "history" VALUES(4,'tiny','simulated-1','2027-01-03T02:26:37.809131+00:00',3.0,2.4,'the late policy changed');
INSERT INTO "history" VALUES(5,'tiny','simulated-1','2027-01-03T02:26:37.859951+00:00',2.4,2.7,'an extension was granted');
INSERT INTO "history" VALUES(6,'tiny','simulated-2','2027-01-03T02:26:37.889653+00:00',0.0,4.0,'override: Oral exam');
CREATE TABLE keys (assignment TEXT PRIMARY KEY, key TEXT NOT NULL);
INSERT INTO "keys" VALUES('tiny','{"assignment":"tiny","title":"Tiny","exercises":[{"name":"double","kind":"function","points":2,"title":"Twice the number","rule":{"form":"value","tolerance":1e-06,"zero":0.0,"p_values":false,"library":""},"cases":[{"name":"example","public":true,"expected":{"kind":"array","type":"number","shape":[],"numbers":"adUAvMldL0A=","texts":null,"rows":null,"columns":null},"inputs":{"kind":"dict","items":[[{"kind":"literal","value":"x"},{"kind":"float","value":"7.841589868117219"}]]}},{"name":"hidden 1","public":false,"expected":{"kind":"array","type":"number","shape":[],"numbers":"UCQaNYHTMEA=","texts":null,"rows":null,"columns":null},"inputs":{"kind":"dict","items":[[{"kind":"literal","value":"x"},{"kind":"float","value":"8.41309514946093"}]]}},{"name":"hidden 2","public":false,"expected":{"kind":"array","type":"number","shape":[],"numbers":"41RQeqipJEA=","texts":null,"rows":null,"columns":null},"inputs":{"kind":"dict","items":[[{"kind":"literal","value":"x"},{"kind":"float","value":"5.1656817542582045"}]]}},{"name":"hidden 3","public":false,"expected":{"kind":"array","type":"number","shape":[],"numbers":"sg8MwsoMKEA=","texts":null,"rows":null,"columns":null},"inputs":{"kind":"dict","items":[[{"kind":"literal","value":"x"},{"kind":"float","value":"6.0124922103749885"}]]}}],"mistakes":[{"name":"squared","hint":"That is the square.","credit":0.5,"results":[{"kind":"array","type":"number","shape":[],"numbers":"byjOvcm+TkA=","texts":null,"rows":null,"columns":null},{"kind":"array","type":"number","shape":[],"numbers":"FEMgTu6xUUA=","texts":null,"rows":null,"columns":null},{"kind":"array","type":"number","shape":[],"numbers":"d8HOLyyvOkA=","texts":null,"rows":null,"columns":null},{"kind":"array","type":"number","shape":[],"numbers":"CFcoQDUTQkA=","texts":null,"rows":null,"columns":null}]}],"forbid":[],"formula_data":null,"depends":[],"handout_value":null,"form_only":false,"options":[],"rubric":[],"model_answer":"","prompt":""},{"name":"explain","kind":"written","points":3,"title":"","rule":{"form":"value","tolerance":1e-06,"zero":0.0,"p_values":false,"library":""},"cases":[],"mistakes":[],"forbid":[],"formula_data":null,"depends":[],"handout_value":null,"form_only":false,"options":[],"rubric":[{"text":"Names the slope","points":2},{"text":"Gives the units","points":1}],"model_answer":"The slope $b_1$ is in metres a second.","prompt":"What does the slope mean?"}],"files":{},"limits":{"cell_timeout":30,"call_timeout":5,"notebook_timeout":300,"memory":2048,"processes":64,"disk":256,"output":1,"answer":16},"packages":[],"public":false,"stub_code":["def double(x):\n    return ...","double(2)"],"stub_text":["# Tiny","What does the slope mean?","**Answer (explain):** *Write your answer here.*"]}');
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
INSERT INTO "marks" VALUES('tiny','simulated-1','explain','f7d91a0008b880a454fbf53d4c96976b270795c5f5484e0b8c5b25e3dd2070f3','2153f0beb7db3f17',3.0,'[1]',NULL,'Units?');
CREATE TABLE overrides (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    digest TEXT,  -- of the attempt that counted then
    score REAL NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);
INSERT INTO "overrides" VALUES('tiny','simulated-2','10e354e6403408e9b719f15dc553faed20044e5bba7fe2f86fb448b43f59c53b',4.0,'Oral exam');
CREATE TABLE pages (
    assignment TEXT NOT NULL,
    name TEXT NOT NULL,  -- of a file under feedback/
    stamp TEXT NOT NULL,  -- digest of what it was last written from
    PRIMARY KEY (assignment, name)
);
INSERT INTO "pages" VALUES('tiny','simulated-1.html','0f7a07ac18425404898629513019893d4dba032c88a0c7be2e478241f2431de9');
INSERT INTO "pages" VALUES('tiny','simulated-2.html','3a6512e2ed4fd4759ab97ef08215192bbd1e5ea8ceae392947081acfaec8fb87');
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
INSERT INTO "results" VALUES('tiny','simulated-1','f7d91a0008b880a454fbf53d4c96976b270795c5f5484e0b8c5b25e3dd2070f3','5b15ee3f4374d17f0152fb4947f91817e2677cd55c55f0e265f1f0eedf27123c','49470eed26ad22b4cc2229aeaeb8c6af74a2d4d785b1ed4b8a986a20f91674f7','404cccea50a3fe7369a868022ab4824830c46559f2c96968ea5ca38233570c85','graded','','[]','2027-01-03T02:26:37.008865+00:00');
INSERT INTO "results" VALUES('tiny','simulated-2','10e354e6403408e9b719f15dc553faed20044e5bba7fe2f86fb448b43f59c53b','5b15ee3f4374d17f0152fb4947f91817e2677cd55c55f0e265f1f0eedf27123c','49470eed26ad22b4cc2229aeaeb8c6af74a2d4d785b1ed4b8a986a20f91674f7','404cccea50a3fe7369a868022ab4824830c46559f2c96968ea5ca38233570c85','graded','','[]','2027-01-03T02:26:37.631250+00:00');
CREATE TABLE rubric (
    item INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL,
    exercise TEXT NOT NULL,
    text TEXT NOT NULL,
    points REAL NOT NULL,
    key_text TEXT,  -- the criterion in the solutions file that it began as
    key_points REAL
);
INSERT INTO "rubric" VALUES(1,'tiny','explain','Names the slope',2.0,'Names the slope',2.0);
INSERT INTO "rubric" VALUES(2,'tiny','explain','Gives the units',1.0,'Gives the units',1.0);
CREATE TABLE runs (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    digest TEXT NOT NULL,  -- attempts.digest
    plan TEXT NOT NULL,  -- digest of the cases, data and limits
    conditions TEXT NOT NULL,  -- digest of the confinement and the installed packages
    run TEXT NOT NULL,  -- JSON
    PRIMARY KEY (assignment, student, digest)
);
INSERT INTO "runs" VALUES('tiny','simulated-1','f7d91a0008b880a454fbf53d4c96976b270795c5f5484e0b8c5b25e3dd2070f3','49470eed26ad22b4cc2229aeaeb8c6af74a2d4d785b1ed4b8a986a20f91674f7','404cccea50a3fe7369a868022ab4824830c46559f2c96968ea5ca38233570c85','{"takes":{"double":[{"after_cell":2,"outcomes":[{"value":{"kind":"array","type":"number","shape":[],"numbers":"byjOvcm+TkA=","texts":null,"rows":null,"columns":null},"failure":null,"printed":false},{"value":{"kind":"array","type":"number","shape":[],"numbers":"FEMgTu6xUUA=","texts":null,"rows":null,"columns":null},"failure":null,"printed":false},{"value":{"kind":"array","type":"number","shape":[],"numbers":"d8HOLyyvOkA=","texts":null,"rows":null,"columns":null},"failure":null,"printed":false},{"value":{"kind":"array","type":"number","shape":[],"numbers":"CFcoQDUTQkA=","texts":null,"rows":null,"columns":null},"failure":null,"printed":false}],"callable":true,"forbidden":[]}]},"failures":{},"notes":[]}');
INSERT INTO "runs" VALUES('tiny','simulated-2','10e354e6403408e9b719f15dc553faed20044e5bba7fe2f86fb448b43f59c53b','49470eed26ad22b4cc2229aeaeb8c6af74a2d4d785b1ed4b8a986a20f91674f7','404cccea50a3fe7369a868022ab4824830c46559f2c96968ea5ca38233570c85','{"takes":{"double":[{"after_cell":2,"outcomes":[{"value":{"kind":"array","type":"number","shape":[],"numbers":"Vw3Am9z1WkA=","texts":null,"rows":null,"columns":null},"failure":null,"printed":false},{"value":{"kind":"array","type":"number","shape":[],"numbers":"ikSjJnAaW0A=","texts":null,"rows":null,"columns":null},"failure":null,"printed":false},{"value":{"kind":"array","type":"number","shape":[],"numbers":"TgWlh5pKWkA=","texts":null,"rows":null,"columns":null},"failure":null,"printed":false},{"value":{"kind":"array","type":"number","shape":[],"numbers":"+8AgrMyAWkA=","texts":null,"rows":null,"columns":null},"failure":null,"printed":false}],"callable":true,"forbidden":[]}]},"failures":{},"notes":[]}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE students (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    name TEXT NOT NULL,
    aliases TEXT NOT NULL,  -- JSON
    attempt INTEGER,  -- the one that counts; NULL while nothing was handed in
    limits TEXT NOT NULL DEFAULT '{}',  -- JSON: those that were set by a flag
    PRIMARY KEY (assignment, student)
);
INSERT INTO "students" VALUES('tiny','simulated-1','','{"username":"simulated-1"}',1,'{}');
INSERT INTO "students" VALUES('tiny','simulated-2','','{"username":"simulated-2"}',2,'{}');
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
INSERT INTO "verdicts" VALUES('tiny','simulated-1','double',0,'mistake',1.0,'dd46039e58889358','{"name":"double","kind":"function","status":"mistake","score":1.0,"max_score":2.0,"message":"That is the square.","mistake":"squared","title":"Twice the number","notes":[],"code":"def double(x):\n    return x * x","error":"","cases":[{"name":"example","public":true,"passed":false},{"name":"hidden 1","public":false,"passed":false},{"name":"hidden 2","public":false,"passed":false},{"name":"hidden 3","public":false,"passed":false}],"example":null,"fingerprint":"dd46039e58889358","comment":""}','{"case":"example","inputs":[["x",{"text":"7.84159","table":null,"panels":[]}]],"expected":{"text":"15.68318","table":null,"panels":[]},"actual":{"text":"61.49053","table":null,"panels":[]}}');
INSERT INTO "verdicts" VALUES('tiny','simulated-1','explain',1,'needs_marking',NULL,'2153f0beb7db3f17','{"name":"explain","kind":"written","status":"needs_marking","score":null,"max_score":3.0,"message":"A person will mark this answer.","mistake":null,"title":"","notes":[],"code":"It rises.","error":"","cases":[],"example":null,"fingerprint":"2153f0beb7db3f17","comment":""}',NULL);
INSERT INTO "verdicts" VALUES('tiny','simulated-2','double',0,'wrong',0.0,'881bc7ae058f801a','{"name":"double","kind":"function","status":"wrong","score":0,"max_score":2.0,"message":"The result has the right form, but not the expected value.","mistake":null,"title":"Twice the number","notes":[],"code":"def double(x):\n    return x + 100","error":"","cases":[{"name":"example","public":true,"passed":false},{"name":"hidden 1","public":false,"passed":false},{"name":"hidden 2","public":false,"passed":false},{"name":"hidden 3","public":false,"passed":false}],"example":null,"fingerprint":"881bc7ae058f801a","comment":""}','{"case":"example","inputs":[["x",{"text":"7.84159","table":null,"panels":[]}]],"expected":{"text":"15.68318","table":null,"panels":[]},"actual":{"text":"107.8416","table":null,"panels":[]}}');
INSERT INTO "verdicts" VALUES('tiny','simulated-2','explain',1,'not_attempted',0.0,'','{"name":"explain","kind":"written","status":"not_attempted","score":0,"max_score":3.0,"message":"No answer is written.","mistake":null,"title":"","notes":[],"code":"","error":"","cases":[],"example":null,"fingerprint":"","comment":""}',NULL);
CREATE INDEX attempts_by_student ON attempts (assignment, student);
CREATE INDEX verdicts_by_exercise ON verdicts (assignment, exercise, fingerprint, student, status, score);
CREATE INDEX marks_by_exercise ON marks (assignment, exercise, fingerprint);
CREATE INDEX history_by_student ON history (assignment, student);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('rubric',2);
COMMIT;
