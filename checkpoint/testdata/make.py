"""Saves one tiny classifier here in each format, with PyTorch and Transformers."""

import torch
from safetensors.torch import save_file
from transformers import BertConfig, BertForSequenceClassification

config = BertConfig(vocab_size=6, hidden_size=4, num_hidden_layers=1, num_attention_heads=2, intermediate_size=6,
                    max_position_embeddings=8, architectures=["BertForSequenceClassification"])
config.to_json_file("config.json")
with open("vocab.txt", "w") as vocabulary:
    vocabulary.write("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ngood\n")

model = BertForSequenceClassification(config)
state = model.state_dict()
for name, tensor in state.items():  # the test knows this formula
    tensor.copy_((torch.arange(tensor.numel()).view_as(tensor) - len(name.removeprefix("bert."))) / 8)


def each(change):
    return {name: change(tensor) for name, tensor in state.items()}


save_file(each(torch.Tensor.half), "float16.safetensors")
save_file(each(torch.Tensor.bfloat16), "bfloat16.safetensors")
torch.save(state, "zip.bin")
torch.save(dict(model.bfloat16().named_parameters()), "parameters.bin", pickle_protocol=4)

# As checkpoints converted from TensorFlow are: transposed, with other names.
old = {name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): tensor
       for name, tensor in each(lambda tensor: tensor.t().contiguous().t()).items()}
torch.save(old | {"bert.embeddings.position_ids": torch.arange(8).expand(1, -1)}, "old.bin",
           _use_new_zipfile_serialization=False)

parts = torch.cat([tensor.flatten() for tensor in state.values()]).half().split([t.numel() for t in state.values()])
torch.save({name: part.view_as(state[name]) for name, part in zip(state, parts)}, "one-storage.bin")
