const {
  DataTypes: { INTEGER, STRING, DATE },
  Op,
} = require('sequelize');

const required = (type, more) => ({ type, allowNull: false, ...more });
const id = required(INTEGER, { primaryKey: true, autoIncrement: true });
const timestamps = { created_at: required(DATE), updated_at: required(DATE) };

exports.up = async ({ context: schema }) => {
  await schema.createTable('products', { id, name: required(STRING(20)) });
  await schema.createTable('orders', {
    id,
    code: required(STRING(20), { unique: true }),
    customer: required(STRING(20)),
    ...timestamps,
  });
  await schema.createTable('order_lines', {
    id,
    order_id: required(INTEGER, { references: { model: 'orders' }, onDelete: 'CASCADE' }),
    product_id: required(INTEGER, { references: { model: 'products' } }),
    label: required(STRING(50)),
    quantity: required(INTEGER),
    ...timestamps,
  });
  await schema.addConstraint('order_lines', {
    type: 'check',
    fields: ['quantity'],
    where: { quantity: { [Op.gte]: 0 } },
  });
};
