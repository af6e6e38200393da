"""What ONNX Runtime, or ONNX's reference, makes of a few nodes."""

import warnings
from typing import Any, TypeAlias

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper
from onnx.reference import ReferenceEvaluator

Array: TypeAlias = NDArray[Any]
Arrays = dict[str, Array]

BFLOAT16 = helper.tensor_dtype_to_np_dtype(onnx.TensorProto.BFLOAT16)
onnxruntime.set_default_logger_severity(4)


class Refused(Exception):
    """The nodes are not valid, or the oracle cannot run them."""


def is_float(dtype: np.dtype[Any]) -> bool:
    return dtype.kind == "f" or dtype == BFLOAT16


def declared(name: str, array: Array) -> onnx.ValueInfoProto:
    element = helper.np_dtype_to_tensor_dtype(array.dtype)
    return helper.make_tensor_value_info(name, element, array.shape)


def model_of(graph: onnx.GraphProto, opset: int) -> onnx.ModelProto:
    return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", opset)])


def by_runtime(model: onnx.ModelProto, feed: Arrays) -> list[Array]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, feed)


def by_reference(model: onnx.ModelProto, feed: Arrays) -> list[Array]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return [np.asarray(result) for result in ReferenceEvaluator(model).run(None, feed)]


def evaluate(
    nodes: list[onnx.NodeProto], feed: Arrays, outputs: list[str], opset: int, use_reference: bool
) -> list[Array]:
    """With 16-bit floats computed in float32, as graphrun promises and ONNX Runtime mostly does."""

    def model_for(arrays: Arrays) -> onnx.ModelProto:
        inputs = [declared(name, array) for name, array in arrays.items()]
        results = [onnx.ValueInfoProto(name=name) for name in outputs]
        return model_of(helper.make_graph(nodes, "step", inputs, results), opset)

    def is_narrow(array: Array) -> bool:
        return is_float(array.dtype) and array.itemsize == 2

    try:
        typed = onnx.shape_inference.infer_shapes(model_for(feed), check_type=True)
        elements = [output.type.tensor_type.elem_type for output in typed.graph.output]
        first = next(iter(feed.values())).dtype
        dtypes = [helper.tensor_dtype_to_np_dtype(x) if x else first for x in elements]
        # What these give depends on the very dtype of an operand.
        if not any(node.op_type in ("CastLike", "Clip", "QuantizeLinear") for node in nodes):
            feed = {key: x.astype(np.float32) if is_narrow(x) else x for key, x in feed.items()}
        results = (by_reference if use_reference else by_runtime)(model_for(feed), feed)
        with np.errstate(all="ignore"):
            return [result.astype(dtype) for result, dtype in zip(results, dtypes, strict=True)]
    except Exception as error:
        raise Refused(str(error)) from error
