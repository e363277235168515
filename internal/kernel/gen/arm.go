package main

import (
	"fmt"
	"math/bits"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// avo knows only amd64, but it allocates registers for any instruction that says
// what it reads and writes. So an arm64 instruction has a format for its opcode, into
// which spellForARM puts the numbers of avo's 15 general and 32 vector registers.

// reads, sets and changes emit an instruction, and say what it does to its last operand.
func reads(format string, o ...Op)   { emit(format, o, o, nil) }
func sets(format string, o ...Op)    { emit(format, o, o[:len(o)-1], o[len(o)-1:]) }
func changes(format string, o ...Op) { emit(format, o, o, o[len(o)-1:]) }

func emit(format string, operands, inputs, outputs []Op) {
	Instruction(&ir.Instruction{Opcode: format, Operands: slices.Clone(operands), Inputs: slices.Clone(inputs), Outputs: slices.Clone(outputs)})
}

// branch emits a jump to its first operand, which may be conditional.
func branch(format string, conditional bool, o ...Op) {
	Instruction(&ir.Instruction{Opcode: format, Operands: o, Inputs: slices.Clone(o), IsBranch: true, IsConditional: conditional})
}

// encoded is the format of an instruction that Go's assembler lacks, for two or three vectors.
func encoded(name string, code uint32, operands int) string {
	fields := []string{2: "%v<<5 | %v", 3: "%v<<16 | %v<<5 | %v"}[operands]
	return fmt.Sprintf("WORD $(%#08x | %s) // %s", code, fields, name)
}

// pointer returns the address of m in a register of its own.
func pointer(m Mem) reg.Register {
	p := GP64()
	loadAddress(m, p)
	return p
}

func loadAddress(from, to Op) {
	m := from.(Mem)
	if m.Index != nil {
		sets(fmt.Sprintf("ADD R%%v<<%d, R%%v, R%%v", bits.TrailingZeros8(m.Scale)), m.Index, m.Base, to)
		m = Mem{Base: to.(reg.Register), Disp: m.Disp}
	}
	if from.(Mem).Index == nil || m.Disp != 0 {
		sets("MOVD $%v, R%v", m, to)
	}
}

// addressable returns memory in a form that loads and stores have: with an offset or with an unscaled index.
func addressable(memory Op) Mem {
	m := memory.(Mem)
	if m.Index == nil || m.Scale == 1 && m.Disp == 0 {
		return m
	}
	return withoutIndex(m)
}

// withoutIndex is for whole vectors and prefetches, which Go's assembler does not index.
func withoutIndex(memory Op) Mem {
	m := memory.(Mem)
	if m.Index == nil {
		return m
	}
	return Mem{Base: pointer(m.Offset(-m.Disp)), Disp: m.Disp}
}

const (
	loadConstant = "FMOVQ %v, F%v // constant"
	copyVector   = "VMOV V%v.B16, V%v.B16"
)

// hoistConstants loads the constants before all else, and so outside the loops.
func hoistConstants(f *ir.Function) error {
	var constants, others []ir.Node
	for _, node := range f.Nodes {
		if i, ok := node.(*ir.Instruction); ok && i.Opcode == loadConstant {
			constants = append(constants, node)
		} else {
			others = append(others, node)
		}
	}
	f.Nodes = slices.Concat(constants, others)
	return nil
}

// spellForARM fills the formats in, once the registers are allocated.
func spellForARM(f *ir.Function) error {
	f.LocalSize = 0 // where avo would save amd64's frame pointer
	f.Nodes = slices.DeleteFunc(f.Nodes, func(node ir.Node) bool {
		i, ok := node.(*ir.Instruction)
		return ok && i.Opcode == copyVector && number(i.Operands[0]) == number(i.Operands[1])
	})
	for _, i := range f.Instructions() {
		var operands []any
		for _, o := range i.Operands {
			operands = append(operands, spell(o))
		}
		i.Opcode, i.Operands = fmt.Sprintf(i.Opcode, operands...), nil
	}
	return nil
}

func spell(o Op) any {
	switch o := o.(type) {
	case reg.Physical:
		return number(o)
	case Mem:
		if o.Index != nil {
			return fmt.Sprintf("(R%d)(R%d)", number(o.Base), number(o.Index))
		}
		if o.Symbol.Name == "" {
			return fmt.Sprintf("%d(R%d)", o.Disp, number(o.Base))
		}
	}
	return o.Asm()
}
