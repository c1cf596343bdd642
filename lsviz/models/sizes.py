"""A model's degree, or its number of harmonics, pieces or bumps, held to the range that its record allows."""

from msgspec.inspect import FloatType, IntType, StructType, type_info

from lsviz.errors import LsvizError
from lsviz.spec import Model


def checked(model: Model) -> Model:
    record = type_info(type(model))
    assert isinstance(record, StructType)
    for field in record.fields:
        value, kind = getattr(model, field.name), field.type
        if isinstance(kind, IntType) and not (
            isinstance(value, int) and (kind.ge or 0) <= value <= (kind.le or value)
        ):
            raise LsvizError(f"For the {field.name}, choose a whole number from {kind.ge} to {kind.le}.")
        if isinstance(kind, FloatType) and not value > 0:
            raise LsvizError(f"For the {field.name}, choose a number above zero.")
    return model
