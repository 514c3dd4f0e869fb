#!/bin/sh
# Usage: serve-chat.sh DIR  ->  serves SmolLM2-360M-Instruct at 8 bits as "smollm2" on 127.0.0.1:18099, until Ctrl-C.
# Needs micromamba and curl. conda-forge's Ollama uses the CPU's vector instructions, which its llama.cpp does not.
set -eu
mkdir -p "${1:?usage: serve-chat.sh DIR}/smollm2"; cd "$1"
[ -x ollama/bin/ollama ] || micromamba create -y -q -p "$PWD/ollama" --override-channels -c conda-forge 'ollama=0.24.0=cpu*'
for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
  [ -s "smollm2/$file" ] ||
    curl -fsSL --remove-on-error -o "smollm2/$file" "https://huggingface.co/HuggingFaceTB/SmolLM2-360M-Instruct/resolve/main/$file"
done
cat > Modelfile <<END
FROM ./smollm2
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread ${THREADS:-2}
END
# Four slots hold the two requests of each of the two checks that the test keeps open.
export HOME="$PWD" OLLAMA_HOST=127.0.0.1:18099 OLLAMA_NO_CLOUD=1 OLLAMA_CONTEXT_LENGTH=4096 OLLAMA_NUM_PARALLEL=4 OLLAMA_KEEP_ALIVE=-1
(
  until ollama/bin/ollama list >/dev/null 2>&1; do sleep 1; done
  ollama/bin/ollama create smollm2 --quantize q8_0 2>/dev/null && echo "smollm2 is ready."
) &
exec ollama/bin/ollama serve 2>ollama.log
