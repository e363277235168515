package kernel

var (
	lstm     = lstmGo
	lstmGrad = lstmGradGo
	gru      = gruGo
	gruGrad  = gruGradGo
)

// LSTM is one step of one sequence. gates holds the recurrent share of the input,
// forget, output and candidate gates and x the input's share; gates is left holding
// their activations. The cell state goes from before to c, which may be the same.
func LSTM(h, c, gates, x, before []float32) {
	n := len(h)
	lstm(h, fit(c, n), fit(gates, 4*n), fit(x, 4*n), fit(before, n))
}

func lstmGo(h, c, gates, x, before []float32) {
	n := len(h)
	for i := range 3 * n {
		gates[i] = sigmoid32(gates[i] + x[i])
	}
	for i := range h {
		gates[3*n+i] = tanh32(gates[3*n+i] + x[3*n+i])
		c[i] = gates[n+i]*before[i] + gates[i]*gates[3*n+i]
		h[i] = gates[2*n+i] * tanh32(c[i])
	}
}

// LSTMGrad turns the activations in gates into the gradient of their inputs, and
// carries dc one step back.
func LSTMGrad(gates, dc, dh, c, before []float32) {
	n := len(dh)
	lstmGrad(fit(gates, 4*n), fit(dc, n), dh, fit(c, n), fit(before, n))
}

func lstmGradGo(gates, dc, dh, c, before []float32) {
	n := len(dh)
	for i, d := range dh {
		input, forget, output, fresh := gates[i], gates[n+i], gates[2*n+i], gates[3*n+i]
		squashed := tanh32(c[i])
		cell := dc[i] + d*output*(1-squashed*squashed)
		gates[i] = cell * fresh * input * (1 - input)
		gates[n+i] = cell * before[i] * forget * (1 - forget)
		gates[2*n+i] = d * squashed * output * (1 - output)
		gates[3*n+i] = cell * input * (1 - fresh*fresh)
		dc[i] = cell * forget
	}
}

// GRU is one step of one sequence, from the state before to h. gates holds the
// recurrent share of the reset gate, update gate and candidate, and x the input's
// share. The two gates' activations are left in gates, the candidate in fresh.
func GRU(h, fresh, gates, x, before []float32) {
	n := len(h)
	gru(h, fit(fresh, n), fit(gates, 3*n), fit(x, 3*n), fit(before, n))
}

func gruGo(h, fresh, gates, x, before []float32) {
	n := len(h)
	for i := range 2 * n {
		gates[i] = sigmoid32(gates[i] + x[i])
	}
	for i := range h {
		fresh[i] = tanh32(x[2*n+i] + gates[i]*gates[2*n+i])
		h[i] = fresh[i] + gates[n+i]*(before[i]-fresh[i])
	}
}

// GRUGrad turns gates into the gradient of the recurrent shares, fresh into that of
// the candidate's input share, and dh into what reaches the state before directly.
func GRUGrad(gates, fresh, dh, before []float32) {
	n := len(dh)
	gruGrad(fit(gates, 3*n), fit(fresh, n), dh, fit(before, n))
}

func gruGradGo(gates, fresh, dh, before []float32) {
	n := len(dh)
	for i, d := range dh {
		reset, keep, candidate := gates[i], gates[n+i], fresh[i]
		fresh[i] = d * (1 - keep) * (1 - candidate*candidate)
		gates[i] = fresh[i] * gates[2*n+i] * reset * (1 - reset)
		gates[n+i] = d * (before[i] - candidate) * keep * (1 - keep)
		gates[2*n+i] = fresh[i] * reset
		dh[i] = d * keep
	}
}
