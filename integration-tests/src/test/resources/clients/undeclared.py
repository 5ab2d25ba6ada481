"""Does ordinary work and small loads with one client, and prints what each comes to."""
import asyncio
import json
import re
import sys

CLIENT, LOGIN = sys.argv[1], json.load(sys.stdin)
POSTGRES = CLIENT in ("psycopg2", "psycopg", "asyncpg")
CLAIM = "INSERT INTO claims VALUES (%s, %s)"
LINE = "INSERT INTO claim_lines VALUES (%s, %s, %s)"


class DbApi:
    def __init__(self):
        module = __import__(CLIENT)
        common = {name: LOGIN[name] for name in ("host", "port", "user", "password")}
        if POSTGRES:
            self.connection = module.connect(
                dbname=LOGIN["database"], options=f"-c search_path={LOGIN['schema']}", **common)
            self.connection.autocommit = True
        else:
            self.connection = module.connect(database=LOGIN["database"], autocommit=True, **common)

    def run(self, sql, *values):
        cursor = self.connection.cursor()
        cursor.execute(sql, values or None)
        return [tuple(row) for row in cursor.fetchall()] if cursor.description else cursor.rowcount

    def many(self, sql, rows):
        self.connection.cursor().executemany(sql, rows)


class Asyncpg:
    def __init__(self):
        import asyncpg
        self.wait = asyncio.new_event_loop().run_until_complete
        common = {name: LOGIN[name] for name in ("host", "port", "user", "password", "database")}
        self.connection = self.wait(asyncpg.connect(server_settings={"search_path": LOGIN["schema"]}, **common))

    @staticmethod
    def numbered(sql):
        numbers = iter(range(1, 100))
        return re.sub("%s", lambda mark: f"${next(numbers)}", sql)

    def run(self, sql, *values):
        if re.search("SELECT|RETURNING|SHOW", sql):
            return [tuple(row) for row in self.wait(self.connection.fetch(self.numbered(sql), *values))]
        return self.wait(self.connection.execute(self.numbered(sql), *values))

    def many(self, sql, rows):
        self.wait(self.connection.executemany(self.numbered(sql), rows))


def attempt(work, *arguments):
    try:
        return work(*arguments)
    except Exception as error:
        return f"{type(error).__name__} {str(error).replace(LOGIN['schema'], '')!r}"


def in_transaction(db, work):
    db.run("BEGIN")
    try:
        work()
        db.run("COMMIT")
        return "committed"
    except Exception:
        db.run("ROLLBACK")
        raise


def get_or_create(db, name):
    db.run("SAVEPOINT attempt")
    try:
        db.run("INSERT INTO tags (name) VALUES (%s)", name)
    except Exception:
        db.run("ROLLBACK TO SAVEPOINT attempt")
    db.run("INSERT INTO uses SELECT id FROM tags WHERE name = %s", name)


def ordinary_work(db, other, key):
    def debit():
        db.run("INSERT INTO requests VALUES (%s)", key)
        db.run("UPDATE account SET balance = balance - 30")

    lock = "INSERT INTO locks VALUES (%s)" + (" RETURNING name" if LOGIN["returning"] else "")
    upsert = "ON CONFLICT (id) DO UPDATE SET id = 7" if POSTGRES else "ON DUPLICATE KEY UPDATE id = 7"
    for client in (db, other):
        print("ordinary debit", attempt(in_transaction, db, debit), db.run("SELECT balance FROM account"))
        print("ordinary lock", attempt(client.run, lock, key))
        print("ordinary tag", in_transaction(db, lambda: get_or_create(db, key)))
        print("ordinary upsert", attempt(db.run, f"INSERT INTO counters VALUES (%s) {upsert}", 7))
    print("ordinary uses", db.run("SELECT name FROM tags JOIN uses ON tag = id ORDER BY name"))
    print("ordinary long", attempt(db.run, CLAIM, 90, "too long"))
    print("ordinary orphan", attempt(db.run, LINE, 90, 90, "a"))
    print("ordinary one of many", attempt(db.many, CLAIM, [(90, "too long")]))


def load(name, work, db):
    failed = " failed" if isinstance(attempt(work), str) else ""
    stored = db.run("SELECT id FROM claims UNION ALL SELECT id FROM claim_lines ORDER BY 1")
    print(f"load {name}{failed}:", *(row[0] for row in stored))
    db.run("DELETE FROM claim_lines")
    db.run("DELETE FROM claims")


def lines(claim):
    return [(claim * 10 + 1, claim, "a"), (claim * 10 + 2, claim, "too long"), (claim * 10 + 3, claim, "c")]


def loads(db):
    def claim_with_lines(claim):
        db.run(CLAIM, claim, "a")
        db.run(LINE + ", (%s, %s, %s)" * 2, *(value for row in lines(claim) for value in row))

    def in_scope():
        db.run("SET LOCAL winnow.stopOnErrors = 5" if POSTGRES else "SET @winnow_local_stopOnErrors = 5")
        for claim, note in ((5, "too long"), (6, "a")):
            db.run(CLAIM, claim, note)

    def in_pipeline(*statements):
        with db.connection.pipeline():
            for sql, values in statements:
                # psycopg takes a statement for prepared even if a failed pipeline has skipped it.
                db.connection.execute(sql, values, prepare=False)

    load("executemany", lambda: db.many(CLAIM, [(1, "too long"), (2, "b"), (3, "c")]), db)
    load("lone parent", lambda: in_transaction(db, lambda: claim_with_lines(4)) and None, db)
    load("scope", lambda: in_transaction(db, in_scope) and None, db)
    print("load report:", *db.run("SHOW winnow.report")[0][1:4], db.run("SHOW winnow.rejects")[0][4])
    if CLIENT == "psycopg2":
        query = "INSERT INTO claims VALUES (7, %s); INSERT INTO claim_lines VALUES %s, %s, %s"
        load("query", lambda: db.run(query, "a", *lines(7)), db)
        load("query with a bad parent", lambda: db.run(query, "too long", *lines(7)), db)
    if CLIENT == "psycopg":
        batch = [(LINE, row) for row in lines(7)]
        load("pipeline", lambda: in_pipeline((CLAIM, (7, "a")), *batch), db)
        load("pipeline with a bad parent", lambda: in_pipeline((CLAIM, (7, "too long")), *batch), db)
        claims = [(CLAIM, (8, "too long")), (LINE, (81, 8, "a")), (CLAIM, (9, "a")), (LINE, (91, 9, "a"))]
        load("pipeline claim by claim", lambda: in_pipeline(*claims), db)


connect = Asyncpg if CLIENT == "asyncpg" else DbApi
first, second = connect(), connect()
ordinary_work(first, second, "one")
if LOGIN["proxied"]:
    loads(first)
# Lone rows take another way once the connection has skipped a row.
ordinary_work(first, second, "two")
