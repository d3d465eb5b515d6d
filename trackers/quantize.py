"""Rewrites models to run faster: in 8-bit integers, or on a smaller picture."""

from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from signcam.core.values import Array

Op, Type = schema.BuiltinOperator, schema.TensorType

FLOAT_LAYERS = 2
RELU6 = 6 / 255, -128  # a step's size, and the integer that stands for zero
LINEAR = 16 / 128, 0
OUTPUT_CHANNEL_AXIS = {Op.CONV_2D: 0, Op.DEPTHWISE_CONV_2D: 3}


def quantized(content: bytes) -> bytes:
    """The hand landmark model in 8-bit integers.

    It is a MobileNet. Its wide layers end in ReLU6 and its narrow ones stay within about ±16, so the ranges are known
    without calibration. The first two layers lose most from rounding, and they and the output heads stay float.
    """
    graph = _Graph(content)
    layers = [op for op in graph.operators if graph.kind(op) != Op.DEQUANTIZE]
    end = [graph.kind(layer) for layer in layers].index(Op.MEAN)
    stem, body, heads = layers[:FLOAT_LAYERS], layers[FLOAT_LAYERS:end], layers[end:]
    entry, leave = graph.convert_input(body[0], Op.QUANTIZE), graph.convert_input(heads[0], Op.DEQUANTIZE)
    graph.retype(entry.outputs[0], Type.INT8, *RELU6)
    for layer in body:
        clipped = layer.builtinOptions.fusedActivationFunction == schema.ActivationFunctionType.RELU6
        graph.retype(layer.outputs[0], Type.INT8, *(RELU6 if clipped else LINEAR))
        if graph.kind(layer) in OUTPUT_CHANNEL_AXIS:
            graph.round_weights(layer)
    return graph.packed([*stem, entry, *body, leave, *heads])


def resized(content: bytes, size: int) -> bytes:
    """A detector for pictures of another size, which must be a multiple of its coarsest stride."""
    graph = _Graph(content)
    before = graph.resize_input(size)
    for operator in graph.operators:
        if graph.kind(operator) == Op.RESIZE_BILINEAR:
            graph.set_integers(operator, graph.integers(operator) * size // before)
        elif graph.kind(operator) == Op.RESHAPE:
            graph.set_integers(operator, np.array([1, -1, graph.integers(operator)[-1]]))
    return graph.packed([operator for operator in graph.operators if graph.kind(operator) != Op.DEQUANTIZE])


class _Graph:
    def __init__(self, content: bytes) -> None:
        self._model = schema.ModelT.InitFromPackedBuf(content, 0)
        self._tensors = self._model.subgraphs[0].tensors
        self.operators = self._model.subgraphs[0].operators
        # Weights are stored as 16-bit floats, each with an operator that widens it.
        self._widening = {op.outputs[0]: op for op in self.operators if self.kind(op) == Op.DEQUANTIZE}

    def kind(self, operator: Any) -> int:
        code = self._model.operatorCodes[operator.opcodeIndex]
        return max(code.builtinCode, code.deprecatedBuiltinCode)

    def resize_input(self, size: int) -> int:
        """Returns the size that it had."""
        picture = self._tensors[self._model.subgraphs[0].inputs[0]]
        before, picture.shape = picture.shape[1], [1, size, size, 3]
        return int(before)

    def integers(self, operator: Any) -> Array:
        return self._model.buffers[self._tensors[operator.inputs[1]].buffer].data.view("<i4")

    def set_integers(self, operator: Any, values: Array) -> None:
        """In a tensor of its own, as operators share equal constants."""
        self._model.buffers.append(schema.BufferT(data=values.astype("<i4").view(np.uint8)))
        self._tensors.append(schema.TensorT([len(values)], Type.INT32, len(self._model.buffers) - 1))
        operator.inputs = [operator.inputs[0], len(self._tensors) - 1]

    def convert_input(self, layer: Any, kind: int) -> Any:
        """A new operator between the layer and its input."""
        source, *weights = layer.inputs
        self._tensors.append(schema.TensorT(shape=self._tensors[source].shape))
        self._model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=kind, builtinCode=kind, version=2))
        layer.inputs = [len(self._tensors) - 1, *weights]
        return schema.OperatorT(len(self._model.operatorCodes) - 1, inputs=[source], outputs=layer.inputs[:1])

    def retype(self, index: int, kind: int, step: float | Array, zero: int = 0, axis: int = 0) -> None:
        steps = np.ravel(step).astype(np.float32)
        self._tensors[index].type = kind
        self._tensors[index].quantization = schema.QuantizationParametersT(
            scale=steps, zeroPoint=np.full(len(steps), zero, np.int64), quantizedDimension=axis
        )

    def round_weights(self, layer: Any) -> None:
        """Each output channel gets a step of its own."""
        source, axis = layer.inputs[0], OUTPUT_CHANNEL_AXIS[self.kind(layer)]
        kernel, bias = (self._widening.pop(index).inputs[0] for index in layer.inputs[1:])
        layer.inputs = [source, kernel, bias]
        others = tuple(other for other in range(4) if other != axis)
        steps = np.maximum(np.abs(self._values(kernel)).max(axis=others, keepdims=True) / 127, 1e-6)
        self._round(kernel, steps, "i1")
        self.retype(kernel, Type.INT8, steps, axis=axis)
        steps = steps.ravel() * self._tensors[source].quantization.scale
        self._round(bias, steps, "<i4")
        self.retype(bias, Type.INT32, steps)

    def packed(self, layers: list[Any]) -> bytes:
        self._model.subgraphs[0].operators = [*self._widening.values(), *layers]
        builder = flatbuffers.Builder(2**21)
        builder.Finish(self._model.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def _values(self, index: int) -> Array:
        tensor = self._tensors[index]
        return self._model.buffers[tensor.buffer].data.view("<f2").astype(np.float32).reshape(tensor.shape)

    def _round(self, index: int, steps: Array, dtype: str) -> None:
        rounded = np.rint(self._values(index) / steps).astype(dtype)
        self._model.buffers[self._tensors[index].buffer].data = rounded.ravel().view(np.uint8)
