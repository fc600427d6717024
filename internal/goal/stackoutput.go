package goal

// StackOutput is the type of a lookup whose ID is another stack's name, quoted as in
// Go, and then the name of one of its outputs. The answer has
// the output as "value", and a list for people of all the stack's outputs as "others".
const StackOutput = "pulumi:purlin:StackOutput"
