-- A club as the release with user_version 1 stored it.
BEGIN TRANSACTION;
CREATE TABLE chat (
    id INTEGER PRIMARY KEY, room TEXT NOT NULL, said REAL NOT NULL, member INTEGER,
    name TEXT NOT NULL, text TEXT NOT NULL, hidden INTEGER NOT NULL
);
INSERT INTO "chat" VALUES(1,'table:slow',1.79867521645160770415e+09,1,'ann','good luck',0);
INSERT INTO "chat" VALUES(2,'table:slow',1.79867521645190906525e+09,3,'cy','b2 wins',1);
INSERT INTO "chat" VALUES(3,'lobby',1.79867521645446586608e+09,2,'bob','hello',0);
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, ended REAL NOT NULL, rated INTEGER NOT NULL,
    winner INTEGER NOT NULL, reason TEXT NOT NULL, rules TEXT NOT NULL, sgf TEXT NOT NULL
);
INSERT INTO "games" VALUES(1,1.79867521643812155723e+09,1,0,'connected','3×3 no swap','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[ann]PW[bob]DT[2026-12-31]RE[B+]HXSWAP[off]
;B[b1];W[a1];B[b2];W[a2];B[b3])
');
INSERT INTO "games" VALUES(2,1.79867521644201707842e+09,1,0,'connected','3×3 no swap','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[bob]PW[cy]DT[2026-12-31]RE[B+]HXSWAP[off]
;B[b1];W[a1];B[b2];W[a2];B[b3])
');
INSERT INTO "games" VALUES(3,1.7986752164456470013e+09,1,1,'connected','3×3 reverse no swap','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[ann]PW[cy]DT[2026-12-31]RE[W+]HXVARIANT[reverse]HXSWAP[off]
;B[b1];W[a1];B[b2];W[a2];B[b3])
');
INSERT INTO "games" VALUES(4,1.79867521644798135762e+09,1,1,'resigned','side 3 three','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[ann]PW[bob]HXPG[cy]DT[2026-12-31]RE[W+Resign]HXVARIANT[three]
;B[c1];W[d1];HXG[e1];B[resign];HXG[resign])
');
INSERT INTO "games" VALUES(5,1.79867521645014023781e+09,0,0,'connected','3×3 no swap','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[eve]PW[ann]DT[2026-12-31]RE[B+]HXSWAP[off]
;B[b1];W[a1];B[b2];W[a2];B[b3])
');
INSERT INTO "games" VALUES(6,1.79867521645829558374e+09,1,0,'connected','3×3 no swap 3d','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[cy]PW[ann]DT[2026-12-31]RE[B+]HXSWAP[off]HXCLOCK[3d]HXLEFT[259200.0][259200.0]HXTIMES[259200.0][259200.0]
;B[b1]HXTIMES[259200.0][259200.0];W[a1]HXTIMES[259200.0][259200.0];B[b2]HXTIMES[259200.0][259200.0]
;W[a2]HXTIMES[259200.0][259200.0];B[b3]HXTIMES[259200.0][259200.0])
');
CREATE TABLE keys (
    fingerprint TEXT NOT NULL, member INTEGER NOT NULL REFERENCES members,
    proved INTEGER NOT NULL, PRIMARY KEY (fingerprint, member)
);
INSERT INTO "keys" VALUES('SHA256:ann',1,1);
INSERT INTO "keys" VALUES('SHA256:bob',2,1);
INSERT INTO "keys" VALUES('SHA256:cy',3,1);
INSERT INTO "keys" VALUES('SHA256:laptop',1,0);
INSERT INTO "keys" VALUES('SHA256:olga',4,1);
INSERT INTO "keys" VALUES('SHA256:mal',5,1);
CREATE TABLE members (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, joined REAL NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, games INTEGER NOT NULL DEFAULT 0,
    banned INTEGER NOT NULL DEFAULT 0, organiser INTEGER NOT NULL DEFAULT 0,
    settings TEXT NOT NULL DEFAULT '{}'
);
INSERT INTO "members" VALUES(1,'ann','ann',1.79867521643479371068e+09,1.17896907272651446868e+03,1.96482075340477223331e+02,4,0,0,'{"palette": "light"}');
INSERT INTO "members" VALUES(2,'bob','bob',1.79867521643521475786e+09,1.73335632648234377484e+03,2.10704417080592492088e+02,3,0,0,'{}');
INSERT INTO "members" VALUES(3,'cy','cy',1.79867521643545913694e+09,1535.28201510096,1.93351454979762507951e+02,4,0,0,'{}');
INSERT INTO "members" VALUES(4,'olga','olga',1.79867521645477032666e+09,1500.0,350.0,0,0,1,'{}');
INSERT INTO "members" VALUES(5,'mal','mal',1.79867521646000528331e+09,1500.0,350.0,0,1,0,'{}');
CREATE TABLE migrated (file TEXT PRIMARY KEY);
CREATE TABLE players (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE, colour INTEGER NOT NULL,
    member INTEGER REFERENCES members, name TEXT NOT NULL, is_guest INTEGER NOT NULL,
    rating REAL, change REAL, PRIMARY KEY (game, colour)
) WITHOUT ROWID;
INSERT INTO "players" VALUES(1,0,1,'ann',0,1669.43680129607,1.69436801296069916135e+02);
INSERT INTO "players" VALUES(1,1,2,'bob',0,1330.56319870393,-1.69436801296069916135e+02);
INSERT INTO "players" VALUES(2,0,2,'bob',0,1.5013513993295423461e+03,1.70788200625612262228e+02);
INSERT INTO "players" VALUES(2,1,3,'cy',0,1.27724242189028177566e+03,-2.22757578109718224357e+02);
INSERT INTO "players" VALUES(3,0,1,'ann',0,1.42867052073243530683e+03,-2.40766280563634609284e+02);
INSERT INTO "players" VALUES(3,1,3,'cy',0,1.50333765635470740563e+03,2.26095234464425629992e+02);
INSERT INTO "players" VALUES(4,0,1,'ann',0,1.22546273735451245561e+03,-2.03207783377922851291e+02);
INSERT INTO "players" VALUES(4,1,2,'bob',0,1.73335632648234377484e+03,2.32004927152801428743e+02);
INSERT INTO "players" VALUES(4,2,3,'cy',0,1.49048032761389072226e+03,-1.28573287408166834209e+01);
INSERT INTO "players" VALUES(5,0,NULL,'eve',1,NULL,NULL);
INSERT INTO "players" VALUES(5,1,1,'ann',0,NULL,NULL);
INSERT INTO "players" VALUES(6,0,3,'cy',0,1535.28201510096,4.48016874870693300198e+01);
INSERT INTO "players" VALUES(6,1,1,'ann',0,1.17896907272651446868e+03,-4.64936646279979868276e+01);
CREATE TABLE tables (name TEXT PRIMARY KEY, sgf TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "tables" VALUES('one','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[ann]PW[bob]DT[2026-12-31]RE[B+]HXSWAP[off]
;B[b1];W[a1];B[b2];W[a2];B[b3])
','{"owners": {"1": ["member:1", "member:1", "127.0.0.1"], "2": ["member:2", "member:2", "127.0.0.1"]}, "terms": {"rated": true, "invited": null, "event": ""}, "game": 1, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4381044, "turn_began": 0.003900060999967536, "running_since": null}');
INSERT INTO "tables" VALUES('two','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[bob]PW[cy]DT[2026-12-31]RE[B+]HXSWAP[off]
;B[b1];W[a1];B[b2];W[a2];B[b3])
','{"owners": {"1": ["member:2", "member:2", "127.0.0.1"], "2": ["member:3", "member:3", "127.0.0.1"]}, "terms": {"rated": true, "invited": null, "event": ""}, "game": 2, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4420025, "turn_began": 0.007797947999961252, "running_since": null}');
INSERT INTO "tables" VALUES('rev','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[ann]PW[cy]DT[2026-12-31]RE[W+]HXVARIANT[reverse]HXSWAP[off]
;B[b1];W[a1];B[b2];W[a2];B[b3])
','{"owners": {"1": ["member:1", "member:1", "127.0.0.1"], "2": ["member:3", "member:3", "127.0.0.1"]}, "terms": {"rated": true, "invited": null, "event": ""}, "game": 3, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4456313, "turn_began": 0.011426544999949328, "running_since": null}');
INSERT INTO "tables" VALUES('three','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[ann]PW[bob]HXPG[cy]DT[2026-12-31]RE[W+Resign]HXVARIANT[three]
;B[c1];W[d1];HXG[e1];B[resign];HXG[resign])
','{"owners": {"1": ["member:1", "member:1", "127.0.0.1"], "2": ["member:2", "member:2", "127.0.0.1"], "3": ["member:3", "member:3", "127.0.0.1"]}, "terms": {"rated": true, "invited": null, "event": ""}, "game": 4, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4479716, "turn_began": 0.013767242000085389, "running_since": null}');
INSERT INTO "tables" VALUES('casual','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[eve]PW[ann]DT[2026-12-31]RE[B+]HXSWAP[off]
;B[b1];W[a1];B[b2];W[a2];B[b3])
','{"owners": {"1": ["code:ea27baf05097bfef40b39737ad9be02950b8665f1a4ea8669b5a9fecd185055f", "guest:eve@::1", "::1"], "2": ["member:1", "member:1", "127.0.0.1"]}, "terms": {"rated": false, "invited": null, "event": ""}, "game": 5, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4501302, "turn_began": 0.0159256379999988, "running_since": null}');
INSERT INTO "tables" VALUES('slow','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[ann]PW[bob]DT[2026-12-31]HXSWAP[off]HXCLOCK[3d]HXLEFT[259200.0][259200.0]HXTIMES[259200.0][259200.0]
;B[b1]HXTIMES[259200.0][259200.0];W[a1]HXTIMES[259200.0][259200.0])
','{"owners": {"1": ["member:1", "member:1", "127.0.0.1"], "2": ["member:2", "member:2", "127.0.0.1"]}, "terms": {"rated": true, "invited": null, "event": ""}, "game": null, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4514124, "turn_began": 0.0172080489999189, "running_since": 0.017220136999867464}');
INSERT INTO "tables" VALUES('live','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[bob]PW[cy]DT[2026-12-31]HXSWAP[off]HXCLOCK[5+0]HXLEFT[300.0][300.0]HXTIMES[300.0][300.0]
;B[b1]HXTIMES[300.0][300.0];W[a1]HXTIMES[300.0][300.0])
','{"owners": {"1": ["member:2", "member:2", "127.0.0.1"], "2": ["member:3", "member:3", "127.0.0.1"]}, "terms": {"rated": false, "invited": null, "event": ""}, "game": null, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4536073, "turn_began": 0.01940311999987898, "running_since": 0.01941661999990174}');
INSERT INTO "tables" VALUES('offer','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[cy]DT[2026-12-31]HXSWAP[off]HXCLOCK[3d]HXLEFT[259200.0][259200.0]HXTIMES[259200.0][259200.0])
','{"owners": {"1": ["member:3", "member:3", "127.0.0.1"]}, "terms": {"rated": false, "invited": 1, "event": ""}, "game": null, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4540246, "turn_began": 0.02005742400001509, "running_since": null}');
INSERT INTO "tables" VALUES('t1.2.1','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[bob]PW[cy]DT[2026-12-31]HXSWAP[off]HXCLOCK[3d]HXLEFT[259200.0][259200.0]HXTIMES[259200.0][259200.0])
','{"owners": {"1": ["member:2", "member:2", ""], "2": ["member:3", "member:3", ""]}, "terms": {"rated": true, "invited": null, "event": "Cup"}, "game": null, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4565344, "turn_began": 0.02233037099995272, "running_since": null}');
INSERT INTO "tables" VALUES('t1.3.3','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[ann]PW[bob]DT[2026-12-31]HXSWAP[off]HXCLOCK[3d]HXLEFT[259200.0][259200.0]HXTIMES[259200.0][259200.0])
','{"owners": {"1": ["member:1", "member:1", ""], "2": ["member:2", "member:2", ""]}, "terms": {"rated": true, "invited": null, "event": "Cup"}, "game": null, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4571836, "turn_began": 0.022979738000003636, "running_since": null}');
INSERT INTO "tables" VALUES('t1.1.2','(;FF[4]GM[11]CA[UTF-8]SZ[3]AP[hex-tui:0.1.0]HXFORMAT[1]PB[cy]PW[ann]DT[2026-12-31]RE[B+]HXSWAP[off]HXCLOCK[3d]HXLEFT[259200.0][259200.0]HXTIMES[259200.0][259200.0]
;B[b1]HXTIMES[259200.0][259200.0];W[a1]HXTIMES[259200.0][259200.0];B[b2]HXTIMES[259200.0][259200.0]
;W[a2]HXTIMES[259200.0][259200.0];B[b3]HXTIMES[259200.0][259200.0])
','{"owners": {"1": ["member:3", "member:3", ""], "2": ["member:1", "member:1", ""]}, "terms": {"rated": true, "invited": null, "event": "Cup"}, "game": 6, "earlier": [], "called_off": "", "at_fault": [], "last_used": 1798675216.4582818, "turn_began": 0.024077454000007492, "running_since": null}');
CREATE TABLE tournaments (id INTEGER PRIMARY KEY, state TEXT NOT NULL);
INSERT INTO "tournaments" VALUES(1,'{"id": 1, "name": "Cup", "system": "round robin", "options": {"variant": "standard", "size": 3, "swap": false, "first": 1, "names": [], "players": [], "clock": "3d", "handicap": 0, "seed": null}, "rated": true, "rounds": 3, "starts_at": null, "stage": "playing", "players": [2, 3, 1], "withdrawn": [], "pairings": [[1, 3, 1, [1, 0], 6], [1, 2, null, [0, 0], null], [2, 2, 3, null, null], [2, 1, null, [0, 0], null], [3, 1, 2, null, null], [3, 3, null, [0, 0], null]]}');
CREATE TABLE uptime (id INTEGER PRIMARY KEY, seconds REAL NOT NULL);
INSERT INTO "uptime" VALUES(1,1.00261004279998360293e+01);
CREATE INDEX leaders ON members (rating DESC) WHERE games > 0 AND NOT banned;
CREATE INDEX keys_of_member ON keys (member);
CREATE INDEX games_of_member ON players (member, game, rating);
CREATE INDEX chat_in_room ON chat (room, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',6);
COMMIT;
PRAGMA user_version = 1;
