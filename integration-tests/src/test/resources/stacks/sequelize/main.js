const { Sequelize, DataTypes, QueryTypes } = require('sequelize');
const { Umzug, SequelizeStorage } = require('umzug');
const { serve, failure } = require('../jobs');

function connect(url) {
  const { STRING, INTEGER } = DataTypes;
  const sequelize = new Sequelize(url, { logging: false, define: { underscored: true } });
  const Order = sequelize.define('order', { code: { type: STRING(20), unique: true }, customer: STRING(20) });
  const Line = sequelize.define('order_line', { product_id: INTEGER, label: STRING(50), quantity: INTEGER });
  Order.hasMany(Line, { as: 'lines' });
  return { sequelize, Order, Line };
}

const jobs = {
  async migrate({ sequelize }, lastProduct) {
    process.env.LAST_PRODUCT = lastProduct;
    await new Umzug({
      migrations: { glob: ['migrations/*.js', { cwd: __dirname }] },
      context: sequelize.getQueryInterface(),
      storage: new SequelizeStorage({ sequelize }),
    }).up();
  },

  async create({ Order }, orders) {
    const keys = [];
    for (const { lines, ...data } of orders) {
      const order = await Order.create(data);
      for (const line of lines) await order.createLine(line);
      keys.push(order.id);
    }
    return keys;
  },

  async createWithInclude({ Order }, orders) {
    for (const order of orders) await Order.create(order, { include: 'lines' });
  },

  async bulkCreate({ Order }, orders) {
    const created = await Order.bulkCreate(orders, { include: 'lines' });
    return created.map((order) => order.id);
  },

  async recipe({ sequelize, Order }, orders, scope) {
    const rejects = await sequelize.transaction(async (transaction) => {
      await sequelize.query(scope, { transaction });
      await Order.bulkCreate(orders, { include: 'lines', transaction });
      return sequelize.query('SHOW winnow.rejects', { type: QueryTypes.SELECT, transaction });
    });
    return rejects;
  },

  async crud(app, orders) {
    const { sequelize, Order, Line } = app;
    const seen = [await jobs.create(app, orders.slice(0, 2)), await jobs.bulkCreate(app, orders.slice(2))];
    const [found, made] = await Order.findOrCreate({ where: { code: 'new' }, defaults: { customer: "O'Neil \\ é" } });
    seen.push(found.id, made);
    await sequelize.transaction(async (transaction) => {
      const first = await Order.findByPk(seen[0][0], { lock: true, transaction });
      await first.update({ customer: 'changed' }, { transaction });
      const savepoint = await sequelize.transaction({ transaction });
      await first.createLine({ product_id: 1, label: 'undone', quantity: 1 }, { transaction: savepoint });
      await savepoint.rollback();
      seen.push(await Line.update({ quantity: 9 }, { where: { orderId: first.id }, transaction }));
    });
    const [upserted, inserted] = await Order.upsert({ code: 'new', customer: 'upserted' });
    seen.push(upserted.id, inserted);
    seen.push(await Order.destroy({ where: { id: seen[0][1] } }), await Order.count({ include: 'lines' }));
    return seen;
  },

  async upserts({ Order }) {
    const pair = (customer, code) => ['new', code].map((code) => ({ code, customer }));
    const both = await Order.bulkCreate(pair('both', 'newer'), { updateOnDuplicate: ['customer'] });
    const ifNew = await Order.bulkCreate(pair('if new', 'newest'), { ignoreDuplicates: true });
    return [...both, ...ifNew].map((order) => order.id);
  },

  async errors({ Order, Line }) {
    await Order.create({ code: 'taken', customer: 'first' });
    return [
      await failure(Order.create({ code: 'taken', customer: 'second' })),
      await failure(Order.create({ code: 'long', customer: 'x'.repeat(21) })),
      await failure(Line.create({ orderId: 999, product_id: 1, label: 'orphan', quantity: 1 })),
    ];
  },
};

serve(async (request) => {
  const app = connect(request.url);
  try {
    return await jobs[request.job](app, ...request.arguments);
  } finally {
    await app.sequelize.close();
  }
});
