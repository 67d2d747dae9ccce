"""How reader.onnx and finder.onnx are fine-tuned, and how their confidence is calibrated."""
