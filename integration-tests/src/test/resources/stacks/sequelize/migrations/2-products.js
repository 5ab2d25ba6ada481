const { DataTypes } = require('sequelize');

exports.up = async ({ context: schema }) => {
  await schema.bulkInsert('products', [{ name: 'bolt' }, { name: 'nut' }, { name: process.env.LAST_PRODUCT }]);
  await schema.addColumn('orders', 'lines_count', { type: DataTypes.INTEGER, allowNull: false, defaultValue: 0 });
};
