package onnxfile

import (
	"io"
	"strconv"
	"strings"
)

const (
	// Microsoft is the prefix of the operators that are ONNX Runtime's own.
	Microsoft = microsoftDomain + "."

	microsoftDomain = "com.microsoft"
	formatVersion   = 8
	// Opset 17 is the first with LayerNormalization.
	opset = 17
)

// Value names a tensor of a graph. The empty one leaves an input out.
type Value string

// Builder makes a graph, node by node. Large tensors go straight to a data
// file, so the builder holds little and the runtime reads only what it uses.
type Builder struct {
	graph   message
	values  int
	data    io.Writer
	written int
	err     error
}

// DataFile is the name of the file with a graph's large tensors, which lies beside the graph's own.
const DataFile = "weights.bin"

// NewBuilder starts a graph, and writes the content of its [DataFile] to data.
func NewBuilder(data io.Writer) *Builder {
	return &Builder{graph: message{}.withText(graphName, "anole"), data: data}
}

// Input declares an input. Every dimension that varies has the same length.
func (b *Builder) Input(p Port) Value {
	b.graph = b.graph.withBytes(graphInput, p.encode())
	return Value(p.Name)
}

// Output gives out a value under a port's name.
func (b *Builder) Output(p Port, v Value) {
	b.node("Identity", []Value{v}, []Value{Value(p.Name)}, nil)
	b.graph = b.graph.withBytes(graphOutput, p.encode())
}

func (p Port) encode() message {
	var shape message
	for _, n := range p.Shape {
		dimension := message{}.withText(dimensionName, "length")
		if n > 0 {
			dimension = message{}.withNumber(dimensionValue, int(n))
		}
		shape = shape.withBytes(shapeDimension, dimension)
	}
	tensor := message{}.withNumber(typeElement, int(p.Type)).withBytes(typeShape, shape)
	return message{}.withText(valueName, p.Name).withBytes(valueType, message{}.withBytes(typeTensor, tensor))
}

// Attribute is a constant parameter of an operator.
type Attribute message

// These are values of ONNX's AttributeProto.AttributeType.
const (
	floatAttribute = 1
	intAttribute   = 2
	intsAttribute  = 7
)

func newAttribute(name string, kind int) message {
	return message{}.withText(attributeName, name).withNumber(attributeType, kind)
}

// Float returns an attribute that is a real number.
func Float(name string, value float32) Attribute {
	return Attribute(newAttribute(name, floatAttribute).withFloat(attributeFloat, value))
}

// Int returns an attribute that is a whole number.
func Int(name string, value int) Attribute {
	return Attribute(newAttribute(name, intAttribute).withNumber(attributeInt, value))
}

// Ints returns an attribute that is a list.
func Ints(name string, values ...int) Attribute {
	m := newAttribute(name, intsAttribute)
	for _, v := range values {
		m = m.withNumber(attributeInts, v)
	}
	return Attribute(m)
}

// Op applies an operator that has one output.
func (b *Builder) Op(operator string, inputs []Value, attributes ...Attribute) Value {
	return b.Ops(1, operator, inputs, attributes...)[0]
}

// Ops applies an operator that has n outputs.
func (b *Builder) Ops(n int, operator string, inputs []Value, attributes ...Attribute) []Value {
	outputs := make([]Value, n)
	for i := range outputs {
		outputs[i] = b.newValue()
	}
	b.node(operator, inputs, outputs, attributes)
	return outputs
}

func (b *Builder) node(operator string, inputs, outputs []Value, attributes []Attribute) {
	operator, own := strings.CutPrefix(operator, Microsoft)
	node := message{}.withText(nodeOperator, operator)
	if own {
		node = node.withText(nodeDomain, microsoftDomain)
	}
	for _, v := range inputs {
		node = node.withText(nodeInput, string(v))
	}
	for _, v := range outputs {
		node = node.withText(nodeOutput, string(v))
	}
	for _, a := range attributes {
		node = node.withBytes(nodeAttribute, a)
	}
	b.graph = b.graph.withBytes(graphNode, node)
}

func (b *Builder) newValue() Value {
	b.values++
	return Value("v" + strconv.Itoa(b.values))
}

// Finish returns the graph's file, or the first failure to write its data.
func (b *Builder) Finish() ([]byte, error) {
	standardOps := message{}.withNumber(opsetVersion, opset)
	microsoftOps := message{}.withText(opsetDomain, microsoftDomain).withNumber(opsetVersion, 1)
	model := message{}.withNumber(modelVersion, formatVersion).withBytes(modelGraph, b.graph)
	return model.withBytes(modelOpset, standardOps).withBytes(modelOpset, microsoftOps), b.err
}
