"""The fixed words of READMEs and the operator list, in each language. Chinese headings are as in CANN's repos."""

from dataclasses import dataclass

from opgen.cann.socs import soc_named

_Translations = tuple[str, str]
"""English, then Chinese."""

_WORDS: dict[str, _Translations] = {
    "comma": (", ", "、"),
    "stop": (".", "。"),
    "space": (" ", ""),
    "products": ("Supported products", "产品支持情况"),
    "product": ("Product", "产品"),
    "supported": ("Supported", "是否支持"),
    "unwritten": ("The kernel is yet to be written for {}.", "{}的kernel尚未实现。"),
    "function": ("Function", "功能说明"),
    "formulas": ("It computes:", "计算公式："),
    "where": ("where:", "其中："),
    "parameters": ("Parameters", "参数说明"),
    "name": ("Name", "参数名"),
    "role": ("Input/Output/Attribute", "输入/输出/属性"),
    "description": ("Description", "描述"),
    "dtypes": ("Data types", "数据类型"),
    "formats": ("Formats", "数据格式"),
    "required input": ("Input", "输入"),
    "optional input": ("Optional input", "可选输入"),
    "virtual input": ("Optional input", "可选输入"),
    "dynamic input": ("Dynamic input", "动态输入"),
    "required output": ("Output", "输出"),
    "optional output": ("Optional output", "可选输出"),
    "virtual output": ("Optional output", "可选输出"),
    "dynamic output": ("Dynamic output", "动态输出"),
    "required attr": ("Attribute", "属性"),
    "optional attr": ("Optional attribute", "可选属性"),
    "in place": ("Overwrites the input of this name.", "原地写入同名输入。"),
    "default": ("Default: {}.", "默认值：{}。"),
    "choices": ("Allowed: {}.", "取值范围：{}。"),
    "constraints": ("Constraints", "约束说明"),
    "none": ("None.", "无。"),
    "same dtype": ("{} have the same data type.", "{}的数据类型相同。"),
    "same format": ("{} have the same format.", "{}的数据格式相同。"),
    "shape": ("The shape of {} is {}.", "{}的shape为{}。"),
    "dtype from": ("The data type of {} is {}.", "{}的数据类型为{}。"),
    "check": ("{} must hold.", "须满足{}。"),
    "explained check": ("{}: {}.", "{}：{}。"),
    "empty allowed": (
        "Empty tensors are supported for {}, where the other constraints hold.",
        "满足其余约束时，{}支持空Tensor。",
    ),
    "empty refused": ("{} must not be empty.", "{}不支持空Tensor。"),
    "no empty": ("Empty tensors are not supported.", "不支持空Tensor。"),
    "on products": ("{}: {}", "{}：{}"),
    "private attr": (
        "{} is a private attribute, which is {} unless a graph sets it.",
        "{}是私有属性，图中未设置时为{}。",
    ),
    "soc is": ("`soc` is {}.", "`soc`的取值：{}。"),
    "soc on": ("{0} on {1}", "{1}为{0}"),
    "any soc": ("`soc` is the name of the SoC.", "`soc`是SoC的名称。"),
    "combinations": ("These combinations are supported on {}:", "{}支持以下组合："),
    "planned combinations": ("These combinations are planned for {}:", "{}计划支持以下组合："),
    "any combinations": ("These combinations are supported:", "支持以下组合："),
    "dtype of": ("Data type of {}", "{}的数据类型"),
    "format of": ("Format of {}", "{}的数据格式"),
    "operators": ("Operators", "算子列表"),
    "category": ("Category", "算子分类"),
    "operator": ("Operator", "算子"),
    "socs": ("SoCs", "支持的SoC"),
}


@dataclass(frozen=True)
class Words:
    language: str

    def __getitem__(self, key: str) -> str:
        return _WORDS[key][self.language == "zh"]

    def product(self, soc: str) -> str:
        """A SoC that no product is known for goes by its own name."""
        product = soc_named(soc).product
        return (product.zh if self.language == "zh" else product.en) if product else soc
