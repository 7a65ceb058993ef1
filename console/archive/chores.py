from console.archive.storage import delete_expired

CHORES = [delete_expired]
