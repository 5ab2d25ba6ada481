const fs = require('node:fs');
const os = require('node:os');
const { eq, sql, sum, TransactionRollbackError } = require('drizzle-orm');
const { mysqlTable, varchar } = require('drizzle-orm/mysql-core');
const { serve, failure } = require('../jobs');

const INSERT_ORDER = 'INSERT INTO orders (code, customer) VALUES ($1, $2) RETURNING id';
const INSERT_LINE = 'INSERT INTO order_lines (order_id, product_id, label, quantity) VALUES ($1, $2, $3, $4)';

/** What is written differently for each database. */
const dialects = {
  postgresql: {
    driver: 'node-postgres',
    withKeys: (insert) => insert.returning(),
    upsert: (insert, target, set) => insert.onConflictDoUpdate({ target, set }),
    countOf: (result) => result.rowCount,
  },
  mysql: {
    driver: 'mysql2',
    withKeys: (insert) => insert.$returningId(),
    upsert: (insert, _, set) => insert.onDuplicateKeyUpdate({ set }),
    countOf: (result) => result[0].affectedRows,
  },
};

const jobs = {
  async migrate({ db, driver, folder }, lastProduct) {
    const copy = fs.mkdtempSync(`${os.tmpdir()}/winnow-drizzle-`);
    try {
      fs.cpSync(folder, copy, { recursive: true });
      const script = `${copy}/0000_tables.sql`;
      fs.writeFileSync(script, fs.readFileSync(script, 'utf8').replace('washer', lastProduct));
      await require(`drizzle-orm/${driver}/migrator`).migrate(db, { migrationsFolder: copy });
    } finally {
      fs.rmSync(copy, { recursive: true });
    }
  },

  async insertEach({ db, schema, withKeys }, orders) {
    const keys = [];
    for (const order of orders) {
      const [{ id }] = await withKeys(db.insert(schema.orders).values(order));
      for (const line of order.lines) await db.insert(schema.lines).values({ ...line, order_id: id });
      keys.push(id);
    }
    return keys;
  },

  async insertAll({ db, schema, withKeys }, orders) {
    const keys = await withKeys(db.insert(schema.orders).values(orders));
    const lines = orders.flatMap((order, i) => order.lines.map((line) => ({ ...line, order_id: keys[i].id })));
    await db.insert(schema.lines).values(lines);
    return keys.map(({ id }) => id);
  },

  async insertWithOwnKeys({ db }, names) {
    await db.execute('CREATE TABLE tags (id VARCHAR(5) PRIMARY KEY, name VARCHAR(3))');
    let made = 0;
    const id = varchar({ length: 5 }).primaryKey();
    const tags = mysqlTable('tags', { id: id.$defaultFn(() => `k${++made}`), name: varchar({ length: 3 }) });
    const rows = names.map((name) => ({ name }));
    return db.insert(tags).values(rows).$returningId();
  },

  recipe: (app, ...rest) => (app.driver === 'mysql2' ? jobs.mysqlRecipe : jobs.postgresRecipe)(app, ...rest),

  async postgresRecipe({ db, schema }, orders, scope) {
    const { rows: rejects } = await db.transaction(async (tx) => {
      await tx.execute(scope);
      const keys = await tx.insert(schema.orders).values(orders).returning();
      const lines = orders.flatMap((order, i) => order.lines.map((line) => ({ ...line, order_id: keys[i].id })));
      await tx.insert(schema.lines).values(lines);
      return tx.execute('SHOW winnow.rejects');
    });
    return rejects;
  },

  async mysqlRecipe({ db, schema }, orders, scope) {
    const [rejects] = await db.transaction(async (tx) => {
      await tx.execute(scope);
      const keys = await tx.insert(schema.orders).values(orders).$returningId();
      const lines = orders.flatMap((order, i) => order.lines.map((line) => ({ ...line, order_id: keys[i].id })));
      await tx.insert(schema.lines).values(lines);
      return tx.execute('SHOW winnow.rejects');
    });
    return rejects;
  },

  async recipeWithoutDrizzle({ db: { $client: pool } }, orders, scope) {
    const client = await pool.connect();
    try {
      await client.query('BEGIN');
      await client.query(scope);
      for (const { code, customer, lines } of orders) {
        const { rows } = await client.query(INSERT_ORDER, [code, customer]);
        for (const { product_id, label, quantity } of lines) {
          await client.query(INSERT_LINE, [rows[0].id, product_id, label, quantity]);
        }
      }
      await client.query('COMMIT');
      return (await client.query('SHOW winnow.rejects')).rows;
    } catch (error) {
      await client.query('ROLLBACK');
      throw error;
    } finally {
      client.release();
    }
  },

  async crud(app, data) {
    const { db, countOf } = app;
    const { orders, lines } = app.schema;
    const seen = [await jobs.insertEach(app, data.slice(0, 2)), await jobs.insertAll(app, data.slice(2))];
    const [first, second] = seen[0];
    seen.push(countOf(await db.insert(orders).values({ code: 'new', customer: "O'Neil \\ é" })));
    await db.transaction(async (tx) => {
      seen.push(await tx.select().from(orders).where(eq(orders.id, first)).for('update'));
      await tx
        .transaction(async (savepoint) => {
          await savepoint.insert(lines).values({ order_id: first, product_id: 1, label: 'undone', quantity: 1 });
          savepoint.rollback();
        })
        .catch((error) => seen.push(error instanceof TransactionRollbackError));
      seen.push(countOf(await tx.update(lines).set({ quantity: sql`quantity + 1` })));
    });
    seen.push(countOf(await db.delete(orders).where(eq(orders.id, second))));
    seen.push(await db.select({ total: sum(lines.quantity) }).from(lines));
    return seen;
  },

  async upserts({ db, schema: { orders }, upsert, withKeys }) {
    const both = ['new', 'newer'].map((code) => ({ code, customer: 'inserted' }));
    const keys = await withKeys(upsert(db.insert(orders).values(both), orders.code, { customer: 'both' }));
    return keys.map(({ id }) => id);
  },

  async errors({ db, schema: { orders, lines } }) {
    await db.insert(orders).values({ code: 'taken', customer: 'first' });
    return [
      await failure(db.insert(orders).values({ code: 'taken', customer: 'second' })),
      await failure(db.insert(orders).values({ code: 'long', customer: 'x'.repeat(21) })),
      await failure(db.insert(lines).values({ order_id: 999, product_id: 1, label: 'orphan', quantity: 1 })),
    ];
  },
};

serve(async (request) => {
  const [name] = request.url.split(':');
  const dialect = dialects[name];
  const folder = `${__dirname}/${name}`;
  const db = require(`drizzle-orm/${dialect.driver}`).drizzle(request.url);
  try {
    return await jobs[request.job](
      { db, folder, schema: require(`${folder}/schema`), ...dialect },
      ...request.arguments,
    );
  } finally {
    await db.$client.end();
  }
});
