// A provider that is run from source. Its dice always show their highest side.
const pulumi = require("@pulumi/pulumi");

const sides = { type: "integer" };
const schema = JSON.stringify({
  name: "dice",
  resources: { "dice:index:Roll": { inputProperties: { sides }, properties: { sides, shown: sides } } },
});
const roll = (inputs) => ({ sides: inputs.sides, shown: inputs.sides });

pulumi.provider.main(
  {
    version: "1.2.3",
    schema,
    check: async (urn, olds, news) => ({ inputs: news }),
    diff: async (id, urn, olds, news) => ({ changes: olds.sides !== news.sides }),
    create: async (urn, inputs) => ({ id: "roll", outs: roll(inputs) }),
    read: async (id, urn, props) => ({ id, props }),
    update: async (id, urn, olds, news) => ({ outs: roll(news) }),
    delete: async () => {},
  },
  process.argv.slice(2),
);
